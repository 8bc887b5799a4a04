// SPDX-License-Identifier: MIT
/* trace-cmd's trace.dat, version 6, always little-endian and 64-bit. */
#include <lib/bytes.h>
#include <tools/bootscope/export/export.h>

#define PAGE 4096
#define PAGE_HEADER 16
#define DELTA_BITS 27
#define LONGEST_SHORT_EVENT 112
#define TIME_EXTEND 30
#define MISSED_EVENTS (1U << 31)
#define HARDIRQ 0x08

enum {
	FUNCTION = 1,
	PRINT = 5,
	GRAPH_EXIT = 10,
	GRAPH_ENTRY = 11,
	SWITCH = 20,
	WAKEUP = 21
};

#define PRIORITY 120 /* Linux's for an ordinary thread */

#define FIELD(declaration, offset, size, is_signed)                  \
	"\tfield:" declaration ";\toffset:" #offset ";\tsize:" #size \
	";\tsigned:" #is_signed ";\n"
#define FORMAT(name, id, fields, print)                                        \
	"name: " name "\nID: " #id                                             \
	"\nformat:\n" FIELD("unsigned short common_type", 0, 2,                \
			    0) FIELD("unsigned char common_flags", 2, 1, 0)    \
		FIELD("unsigned char common_preempt_count", 3, 1, 0)           \
			FIELD("int common_pid", 4, 4, 1) "\n" fields           \
							 "\nprint fmt: " print \
							 "\n"

/* clang-format off */
static const char *const formats[] = {
	FORMAT("function", 1,
	       FIELD("unsigned long ip", 8, 8, 0)
	       FIELD("unsigned long parent_ip", 16, 8, 0),
	       "\" %ps <-- %ps\", (void *)REC->ip, (void *)REC->parent_ip"),
	FORMAT("print", 5,
	       FIELD("unsigned long ip", 8, 8, 0)
	       FIELD("char buf[]", 16, 0, 0),
	       "\"%s\", REC->buf"),
	FORMAT("funcgraph_exit", 10,
	       FIELD("unsigned long func", 8, 8, 0)
	       FIELD("unsigned long retval", 16, 8, 0)
	       FIELD("int depth", 24, 4, 1)
	       FIELD("unsigned int overrun", 28, 4, 0)
	       FIELD("unsigned long long calltime", 32, 8, 0)
	       FIELD("unsigned long long rettime", 40, 8, 0),
	       "\"<-- %ps (%d)\", (void *)REC->func, REC->depth"),
	FORMAT("funcgraph_entry", 11,
	       FIELD("unsigned long func", 8, 8, 0)
	       FIELD("int depth", 16, 4, 1),
	       "\"--> %ps (%d)\", (void *)REC->func, REC->depth"),
};

static const char *const sched_formats[] = {
	FORMAT("sched_switch", 20,
	       FIELD("char prev_comm[16]", 8, 16, 0)
	       FIELD("pid_t prev_pid", 24, 4, 1)
	       FIELD("int prev_prio", 28, 4, 1)
	       FIELD("long prev_state", 32, 8, 1)
	       FIELD("char next_comm[16]", 40, 16, 0)
	       FIELD("pid_t next_pid", 56, 4, 1)
	       FIELD("int next_prio", 60, 4, 1),
	       "\"prev_comm=%s prev_pid=%d prev_state=%ld ==> next_comm=%s next_pid=%d\", "
	       "REC->prev_comm, REC->prev_pid, REC->prev_state, REC->next_comm, REC->next_pid"),
	FORMAT("sched_wakeup", 21,
	       FIELD("char comm[16]", 8, 16, 0)
	       FIELD("pid_t pid", 24, 4, 1)
	       FIELD("int prio", 28, 4, 1)
	       FIELD("int target_cpu", 32, 4, 1),
	       "\"comm=%s pid=%d prio=%d target_cpu=%03d\", REC->comm, REC->pid, REC->prio, REC->target_cpu"),
};

static const char page_format[] =
	FIELD(" u64 timestamp", 0, 8, 0)
	FIELD(" local_t commit", 8, 8, 1)
	FIELD(" int overwrite", 8, 1, 1)
	FIELD(" char data", 16, 4080, 1);
/* clang-format on */

struct cpu {
	u8 page[PAGE];
	size_t used;
	u64 time, nr_pages;
	bool missed;
	struct spool *waiting; /* for the CPUs before it to be written */
};

/* The header has each CPU's size, so a first walk only counts. */
struct dat {
	struct walk walk;
	FILE *file; /* NULL for that one */
	struct cpu cpus[BS_MAX_CPUS];
};

static void end_page(struct dat *d, struct cpu *cpu)
{
	if (!cpu->used)
		return;
	if (d->file && cpu == d->cpus)
		fwrite(cpu->page, PAGE, 1, d->file);
	else if (d->file)
		spool_append(cpu->waiting = cpu->waiting ?: new_spool(),
			     cpu->page, PAGE);
	memset(cpu->page, 0, PAGE);
	cpu->used = 0;
	cpu->nr_pages++;
}

static void put_number(FILE *file, size_t size, u64 value)
{
	u8 bytes[8];

	put_le(bytes, size, value);
	fwrite(bytes, size, 1, file);
}

static void put_text(FILE *file, size_t length_size, const char *text)
{
	put_number(file, length_size, strlen(text));
	fputs(text, file);
}

/* Returns room for an event of @size bytes, whose common fields are filled in. */
static u8 *add_event(struct dat *d, const struct bs_event *event,
		     unsigned int id, size_t size)
{
	const struct boot *boot = d->walk.boot;
	const struct thread *thread = d->walk.thread;
	struct cpu *cpu = &d->cpus[event->cpu];
	u64 time = max(ticks_to_ns(boot, event->time), cpu->time), delta;
	u8 *page = cpu->page, *at;

	size = ALIGN(size, 4);
	if (!cpu->used || cpu->missed ||
	    PAGE_HEADER + cpu->used + size + 16 > PAGE) {
		end_page(d, cpu);
		put_le(page, 8, cpu->time = time);
		put_le(page + 8, 8, cpu->missed ? MISSED_EVENTS : 0);
		cpu->missed = false;
	}
	at = page + PAGE_HEADER + cpu->used;
	delta = time - cpu->time;
	cpu->time = time;
	if (delta >> DELTA_BITS) {
		put_le(at, 8, delta << 5 | TIME_EXTEND);
		at += 8;
		delta = 0;
	}
	put_le(at, 4, delta << 5 | (size > LONGEST_SHORT_EVENT ? 0 : size / 4));
	at += 4;
	if (size > LONGEST_SHORT_EVENT) {
		put_le(at, 4, size + 4);
		at += 4;
	}
	cpu->used = at + size - page - PAGE_HEADER;
	put_le(page + 8, 2, cpu->used);
	put_le(at, 2, id);
	at[2] = bs_in_irq(&event->context) ? HARDIRQ : 0;
	put_le(at + 4, 4, thread && !thread->idle ? thread->id : 0);
	return at;
}

static u64 address_of(const struct boot *boot, u32 ip)
{
	const struct bs_symbol *symbol =
		bs_find_symbol(&boot->image, bs_address(&boot->image, ip));

	return symbol ? boot->image.base + symbol->start :
			bs_address(&boot->image, ip);
}

/* Readers know no types, so they get the value at its width and sign, and 0 for none. */
static u64 typed_value(const struct boot *boot, const struct bs_event *exit)
{
	u32 type = return_type(boot, exit->ip);
	unsigned int size = BS_TYPE_SIZE(type) ?: boot->image.word_size;
	u64 value = bs_join(type, exit->value);

	if (BS_TYPE_KIND(type) == BS_KIND_NONE || exit->abandoned)
		return 0;
	return BS_TYPE_KIND(type) == BS_KIND_SIGNED ?
		       (u64)bs_sign_extend(value, size) :
		       bs_truncate(value, size);
}

/* Its name, its number in this file, and a priority. */
static void put_task(const struct dat *d, u8 *at, const char *name, u32 pid)
{
	u32 id = strcmp(name, "<idle>") != 0 ? pid : 0;

	EACH(thread, d->walk.program->threads)
		if (thread->pid == pid && !thread->idle &&
		    !strcmp(thread->name, name))
			id = thread->id;
	bs_copy_text((char *)at, BS_NAME_SIZE, name);
	put_le(at + 16, 4, id);
	put_le(at + 20, 4, PRIORITY);
}

/* False unless viewers know it as one of Linux's. */
static bool add_sched_event(struct dat *d, const struct bs_event *event)
{
	struct sched_event e = { 0 };
	u8 *at;

	if (!read_sched_event(event, &e) || e.type > SCHED_READY)
		return false;
	at = e.type == SCHED_SWITCH ? add_event(d, event, SWITCH, 64) :
				      add_event(d, event, WAKEUP, 36);
	put_task(d, at + 8, e.texts[0], e.numbers[0]);
	if (e.type != SCHED_SWITCH) {
		put_le(at + 32, 4, e.numbers[1]);
		return true;
	}
	put_le(at + 32, 8,
	       e.numbers[1] == 'S' ? 1 :
	       e.numbers[1] == 'X' ? 16 :
				     0);
	put_task(d, at + 40, e.texts[1], e.numbers[2]);
	return true;
}

static void on_event(struct walk *walk, const struct bs_event *event,
		     const struct bs_event *exit)
{
	struct dat *d = container_of(walk, struct dat, walk);
	const struct boot *boot = walk->boot;

	const char *text;
	u8 *at;

	switch (event->type) {
	case BS_EVENT_CALL:
		at = add_event(d, event, FUNCTION, 24);
		put_le(at + 8, 8, address_of(boot, event->ip));
		put_le(at + 16, 8, bs_address(&boot->image, event->caller) - 1);
		break;
	case BS_EVENT_ENTRY:
		at = add_event(d, event, GRAPH_ENTRY, 20);
		put_le(at + 8, 8, address_of(boot, event->ip));
		put_le(at + 16, 4, event->context.depth);
		break;
	case BS_EVENT_EXIT:
		at = add_event(d, event, GRAPH_EXIT, 48);
		put_le(at + 8, 8, address_of(boot, event->ip));
		put_le(at + 16, 8, typed_value(boot, event));
		put_le(at + 24, 4, event->context.depth);
		put_le(at + 32, 8, ticks_to_ns(boot, event->entry_time));
		put_le(at + 40, 8, ticks_to_ns(boot, event->time));
		break;
	default:
		if (add_sched_event(d, event) || bs_is_quiet(event))
			break;
		text = event_text(boot, event);
		sprintf((char *)add_event(d, event, PRINT,
					  16 + strlen(text) + 2) +
				16,
			"%s\n", text);
	}
	if (exit)
		on_event(walk, exit, NULL);
}

static void add_note(struct dat *d, const char *subject, const char *text)
{
	size_t size = strlen(subject) + strlen(text) + sizeof(": \n");
	u8 *at = add_event(d, &(struct bs_event){ 0 }, PRINT, 16 + size);

	sprintf((char *)at + 16, "%s: %s\n", subject, text);
}

static void on_loss(struct walk *walk, unsigned int cpu, u64 count)
{
	struct dat *d = container_of(walk, struct dat, walk);

	d->cpus[cpu].missed = true;
}

static void put_symbols(const struct boot *boot, FILE *file)
{
	char *text;
	size_t size;
	FILE *list = open_memstream(&text, &size);
	u64 end = 0;

	EACH(symbol, boot->symbols) {
		fprintf(list, "%016llx t ", boot->image.base + symbol->start);
		/* A reader ends a name at a space, which C++'s can have. */
		for (const char *c = boot->image.names + symbol->name; *c; c++)
			fputc(*c == ' ' ? '_' : *c, list);
		fputc('\n', list);
		end = boot->image.base + symbol->start + symbol->size;
	}
	/* Without an end, the last function does not resolve. */
	fprintf(list, "%016llx t _etext\n", end);
	fclose(list);
	put_text(file, 4, text);
	free(text);
}

static void put_threads(const struct boot *boot, FILE *file)
{
	char *text;
	size_t size;
	FILE *list = open_memstream(&text, &size);

	EACH_THREAD(thread, boot)
		if (!thread->idle)
			fprintf(list, "%u %s\n", thread->id,
				*thread->name ? thread->name : "?");
	fclose(list);
	put_text(file, 8, text);
	free(text);
}

static void put_header(const struct boot *boot, FILE *file)
{
	static const char magic[] = "\027\010\104tracing6\0\0\010";

	fwrite(magic, sizeof(magic) - 1, 1, file);
	put_number(file, 4, PAGE);
	fwrite("header_page", sizeof("header_page"), 1, file);
	put_text(file, 8, page_format);
	fwrite("header_event", sizeof("header_event"), 1, file);
	put_text(
		file, 8,
		"\ttype_len    :    5 bits\n\ttime_delta  :   27 bits\n\tarray       :   32 bits\n");
	put_number(file, 4, ARRAY_SIZE(formats));
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
		put_text(file, 8, formats[i]);
	put_number(file, 4, 1); /* other systems of events */
	fwrite("sched", sizeof("sched"), 1, file);
	put_number(file, 4, ARRAY_SIZE(sched_formats));
	for (size_t i = 0; i < ARRAY_SIZE(sched_formats); i++)
		put_text(file, 8, sched_formats[i]);
	put_symbols(boot, file);
	put_number(file, 4, 0); /* no printk formats */
	put_threads(boot, file);
	put_number(file, 4, boot->layout.nr_cpus);
	fwrite("flyrecord", sizeof("flyrecord"), 1, file);
}

static void make_pages(struct dat *d, const struct boot *boot, FILE *file)
{
	memset(d, 0, sizeof(*d));
	d->walk = (struct walk){ boot, .event = on_event, .lost = on_loss,
				 .wants_quiet = true };
	d->file = file;
	/* The untraced span has no events, so one message stands at its start. */
	if (boot->parts.count)
		add_note(d, earlier_name(boot), "untraced");
	EACH_LACK(kind, boot, LACKS_TO_TELL)
		add_note(d, "warning", lack_text(boot, kind));
	walk_calls(&d->walk);
	for (unsigned int i = 0; i < boot->layout.nr_cpus; i++)
		end_page(d, &d->cpus[i]);
}

void export_dat(const struct boot *boot, FILE *file)
{
	struct dat *d = malloc(sizeof(*d));
	unsigned int nr_cpus = boot->layout.nr_cpus;
	size_t size, offset, data_start;
	char *header;
	FILE *stream;

	make_pages(d, boot, NULL);

	/* Put together in memory, as the output may be a pipe that cannot tell its place. */
	stream = open_memstream(&header, &size);
	put_header(boot, stream);
	offset = data_start = ALIGN(ftell(stream) + 16UL * nr_cpus, PAGE);
	for (unsigned int i = 0; i < nr_cpus;
	     offset += d->cpus[i++].nr_pages * PAGE) {
		put_number(stream, 8, offset);
		put_number(stream, 8, d->cpus[i].nr_pages * PAGE);
	}
	while ((size_t)ftell(stream) < data_start)
		fputc(0, stream);
	fclose(stream);
	fwrite(header, size, 1, file);
	free(header);

	make_pages(d, boot, file);
	for (struct cpu *cpu = d->cpus; cpu < d->cpus + nr_cpus; cpu++) {
		for (u64 i = 0; GET_ROW(cpu->waiting, i, &cpu->page); i++)
			fwrite(cpu->page, PAGE, 1, file);
		free_spool(cpu->waiting);
	}
	free(d);
}
