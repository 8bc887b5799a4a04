// SPDX-License-Identifier: MIT
/* Reads the items that describe a dump. */
#include <tools/bootscope/input/swap.h>
#include <tools/bootscope/model/build.h>
#include <tools/bootscope/model/load.h>

#define MAX_ITEMS 1000000
#define MAX_STAYS (2 << 16) /* each is there twice */
#define MAX_NAME_BYTES (64 << 20)

static char *printable_copy(const char *text)
{
	char *copy = strdup(text);

	bs_make_printable(copy);
	return copy;
}

#define COPY_TEXT(to, text) \
	(bs_copy_text(to, sizeof(to), text), bs_make_printable(to))

static const char *take_header(struct boot *boot, const u64 *n,
			       const char *tracer)
{
	struct bs_layout *layout = &boot->layout;

	if (!n[BS_H_CPUS] || n[BS_H_CPUS] > BS_MAX_CPUS ||
	    n[BS_H_HZ] > MAX_HZ ||
	    (n[BS_H_WORD_SIZE] != 4 && n[BS_H_WORD_SIZE] != 8))
		return "its header claims an impossible word size, clock or number of CPUs";
	boot->has_header = true;
	boot->lacks[LACK_PARKING] = !!n[BS_H_PARKING_RAN_OUT];
	boot->lacks[LACK_PREEMPTED] = !!n[BS_H_PREEMPTED];
	boot->image = (struct bs_symtab){ .base = n[BS_H_BASE],
					  .word_size = n[BS_H_WORD_SIZE] };
	set_rate(boot, n[BS_H_HZ]);
	layout->depth = n[BS_H_DEPTH];
	boot->entry_time = n[BS_H_ENTRY_TIME];
	boot->end_time = n[BS_H_DUMP_TIME];
	boot->stop_time = n[BS_H_STOP_TIME];
	boot->machine = n[BS_H_MACHINE];
	boot->lacks[LACK_LEVELS] = n[BS_H_UNLISTED_STAGES];
	boot->totals = (struct bs_totals){ n[BS_H_KEPT], n[BS_H_OVERWRITTEN],
					   n[BS_H_DROPPED], n[BS_H_TOO_DEEP] };
	COPY_TEXT(boot->tracer, tracer);
	layout->graph = !strcmp(tracer, "function_graph");
	layout->nr_cpus = n[BS_H_CPUS];
	layout->options = n[BS_H_OPTIONS];
	layout->epoch = n[BS_H_EPOCH];
	layout->count_events = n[BS_H_COUNT_EVENTS];
	layout->skips_calls = n[BS_H_SKIPS_CALLS];
	memcpy(layout->costs, n + BS_H_COSTS, sizeof(layout->costs));
	return NULL;
}

/* It begins in mid-line unless it is from the log's @start. */
static void take_log(struct boot *boot, const char *text, u64 start)
{
	if (boot->log.count)
		return;
	if (start)
		text += strcspn(text, "\n");
	for (size_t length; *(text += strspn(text, "\n")); text += length) {
		length = strcspn(text, "\n");
		bs_make_printable(*APPEND(boot->log) = strndup(text, length));
	}
}

static void take_failure(struct boot *boot, const struct bs_item *item)
{
	const u64 *n = item->numbers;

	boot->failure = (struct bs_failure){ .time = n[0],
					     .flags = n[1],
					     .cpu = n[2],
					     .pid = n[3],
					     .in_irq = n[4] };
	COPY_TEXT(boot->failure.cause, item->strings[0]);
	COPY_TEXT(boot->failure.thread, item->strings[1]);
}

static const char *take_backtrace(struct boot *boot, const u64 *n)
{
	struct boot_cpu *cpu = &boot->cpus[n[0] % BS_MAX_CPUS];

	if (n[0] >= BS_MAX_CPUS || n[1] >= BS_MAX_BACKTRACE)
		return "it claims more than 64 CPUs, or a backtrace of more than 320 frames";
	RESIZE(cpu->backtrace, max(cpu->backtrace.count, (size_t)n[1] + 1));
	cpu->backtrace.at[n[1]] = (struct bs_stack_row){ n[2], n[3], n[4] };
	return NULL;
}

/* A row that was lost may be any function's, at any time. */
static void take_injection(struct boot *boot, const u64 *n)
{
	size_t index = min(n[BS_I_NUMBER] - 1, BS_NR_INJECTIONS - 1ULL);

	while (boot->injections.count <= index)
		*APPEND(boot->injections) = (struct injection){ 0, ~0ULL,
								BS_ANY_IP };
	boot->injections.at[index] =
		(struct injection){ n[BS_I_FIRST], n[BS_I_LAST], n[BS_I_IP] };
}

/* Kinds, numbers and strings that a later release adds are passed over. */
static const char *take_item(struct boot *boot, const struct bs_item *item)
{
	const u64 *n = item->numbers;

	switch (item->kind) {
	case BS_ITEM_HEADER:
		return take_header(boot, n, item->strings[0]);
	case BS_ITEM_CPU:
		if (n[0] >= BS_MAX_CPUS)
			return "it claims more than 64 CPUs";
		boot->cpus[n[0]].first = n[1];
		boot->cpus[n[0]].end = n[2];
		break;
	case BS_ITEM_SYMBOL:
		take_symbol(boot, item);
		break;
	case BS_ITEM_ENUMERATOR:
		*APPEND(boot->enumerators) = (struct enumerator){
			n[0], n[1], n[2], add_name(boot, item->strings[0])
		};
		break;
	case BS_ITEM_SITE:
		add_format(&boot->packed.pages.formats, item);
		*APPEND(boot->sites) =
			(struct message_site){ n[0], n[1],
					       printable_copy(item->strings[0]),
					       strdup(item->strings[1]) };
		break;
	case BS_ITEM_STAGE:
		if (n[0] >= MAX_STAGES)
			return "it claims more than 256 boot levels";
		RESIZE(boot->stages, max(boot->stages.count, (size_t)n[0] + 1));
		free(boot->stages.at[n[0]].name);
		boot->stages.at[n[0]] = (struct stage){
			printable_copy(item->strings[0]), n[1], n[2], n[3], 0
		};
		break;
	case BS_ITEM_STEP:
		if (n[0] >= MAX_STEPS)
			return "it claims more than 65,536 initcalls";
		RESIZE(boot->steps, max(boot->steps.count, (size_t)n[0] + 1));
		boot->steps.at[n[0]] = (struct step){ n[1], n[2],      0,
						      n[3], (int)n[4], true };
		break;
	case BS_ITEM_FRAME:
		if (n[0] >= BS_MAX_BACKTRACE)
			return "it claims a stack of more than 320 frames";
		boot->stack.count = max(boot->stack.count, (u32)n[0] + 1);
		boot->stack.rows[n[0]] = (struct bs_stack_row){ n[1], n[2],
								n[3] };
		break;
	case BS_ITEM_PROGRAM:
		boot->has_names = n[0];
		COPY_TEXT(boot->name, item->strings[0]);
		COPY_TEXT(boot->earlier, item->strings[1]);
		COPY_TEXT(boot->build_id, item->strings[2]);
		break;
	case BS_ITEM_FAILURE:
		take_failure(boot, item);
		break;
	case BS_ITEM_BACKTRACE:
		return take_backtrace(boot, n);
	case BS_ITEM_LOG:
		take_log(boot, item->strings[0], n[0]);
		break;
	case BS_ITEM_PAUSE:
		add_pause(&boot->packed.pages.pauses, n[0], n[1]);
		break;
	case BS_ITEM_PROFILE:
		boot->has_counts = true;
		boot->counts.count = min((u64)boot->counts.count, n[0]);
		boot->lacks[LACK_UNFITTED] = n[1];
		boot->open_counts = n[2];
		break;
	case BS_ITEM_PROFILE_ROW:
		if (n[0] >= MAX_ITEMS)
			return "it claims a profile of more than a million rows";
		boot->has_counts = true;
		RESIZE(boot->counts, max(boot->counts.count, (size_t)n[0] + 1));
		boot->counts.at[n[0]] = (struct count){ n[1], n[2], n[3],
							n[4] };
		break;
	case BS_ITEM_EVIDENCE:
		boot->knows_own_errors = true;
		boot->is_filtered = n[0];
		break;
	case BS_ITEM_INJECTION:
		take_injection(boot, n);
		break;
	case BS_ITEM_MODULE:
		if (boot->packed.pages.stays.count == MAX_STAYS)
			return "it claims that modules were loaded more than 65,536 times";
		*APPEND(boot->packed.pages.stays) = (struct stay){
			n[BS_M_BASE], n[BS_M_BORN],
			n[BS_M_DIED], n[BS_M_SIZE],
			n[BS_M_COPY], printable_copy(item->strings[0])
		};
		break;
	default:
		break;
	}
	return NULL;
}

struct reading {
	struct boot *boot;
	struct block *block;
	size_t items, in_block, text_size;
	const char *problem;
};

static bool on_item(void *arg, struct bs_item *item)
{
	struct reading *r = arg;

	for (u32 i = 0; i < BS_ITEM_STRINGS; i++)
		r->text_size += strlen(item->strings[i] = item->strings[i] ?:
									     "");
	r->block->has_header |= !r->in_block++ && item->kind == BS_ITEM_HEADER;
	/* A stream has a pause for each page, however many. */
	r->items += item->kind != BS_ITEM_PAUSE;
	if (r->items > MAX_ITEMS || r->text_size > MAX_NAME_BYTES)
		r->problem =
			"it has more than a million items, or 64 MiB of names";
	else
		r->problem = take_item(r->boot, item);
	return !r->problem;
}

static const char *read_blocks(struct boot *boot)
{
	struct packed *packed = &boot->packed;
	struct reading r = { boot };

	if (packed->pages.has_impossible_cpu)
		return "it claims more than 64 CPUs";
	EACH(block, packed->blocks) {
		if (block->kind == BS_BLOCK_LEFT_RING)
			return "its pages were left in the guest's memory, from where only \"bootscope run\" takes them; boot with trace_dump=packed";
		r.block = block;
		r.in_block = 0;
		if (block->kind == BS_BLOCK_ITEMS)
			packed->version->read_items(packed->bytes.at +
							    block->start,
						    block->size, on_item, &r);
		if (r.problem)
			return r.problem;
	}
	return boot->has_header ?
		       NULL :
		       "both copies of the dump's header are lost; were its lines wrapped?";
}

struct boot *new_boot(void)
{
	struct boot *boot = calloc(1, sizeof(*boot));

	set_rate(boot, 0);
	boot->has_names = true; /* unless it says otherwise */
	*APPEND(boot->types) = 0; /* no enumeration is at 0 */
	return boot;
}

struct boot *read_items(const struct packed *packed)
{
	struct boot *boot = new_boot();

	boot->packed = *packed;
	boot->problem = read_blocks(boot);
	place_in_modules(boot);
	EACH(symbol, boot->symbols)
		boot->types.at[symbol->signature - 1] |=
			boot->knows_own_errors ? 0 : ~0U;
	if (!boot->problem)
		settle_stream(boot);
	boot->lacks[LACK_DESCRIPTION] |= !has_all_items(&boot->packed);
	return boot;
}

void free_boot(struct boot *d)
{
	void *arrays[] = { d->symbols.at,    d->recents,	d->names.at,
			   d->types.at,	     d->labels.at,	d->counts.at,
			   d->sites.at,	     d->stages.at,	d->steps.at,
			   d->injections.at, d->enumerators.at, d->parts.at,
			   d->log.at,	     d->profile,	d->threads.at,
			   d->modules.at,    d->module_symbols, d };

	free_packed(&d->packed);
	free_schedule(&d->schedule);
	free_sources(d->sources);
	free(d->compares);
	free(d->measures);
	for (size_t cpu = 0; cpu < BS_MAX_CPUS; cpu++)
		free(d->cpus[cpu].backtrace.at);
	EACH(thread, d->threads)
		free_spool(thread->lone_exits);
	EACH(part, d->parts)
		free_boot(*part);
	EACH(line, d->log)
		free(*line);
	EACH(label, d->labels)
		free(*label);
	EACH(stage, d->stages)
		free(stage->name);
	EACH(site, d->sites) {
		free(site->origin);
		free(site->format);
	}
	for (size_t i = 0; i < ARRAY_SIZE(arrays); i++)
		free(arrays[i]);
}
