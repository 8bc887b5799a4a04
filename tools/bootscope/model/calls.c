// SPDX-License-Identifier: MIT
/* Walks a dump's events in time order, and pairs them into each thread's calls. */
#include <search.h>

#include <tools/bootscope/model/boot.h>
#include <trace/format/merge.h>

#define MAX_ERRNO 4095

const struct dump *walked;
static const struct walker *walker;
static ARRAY(struct thread *) threads;
static void *thread_tree;
static struct thread *current[BS_MAX_CPUS];
static u64 entries, total_lost;

static int by_identity(const void *left, const void *right)
{
	const struct thread *a = left, *b = right;

	/* Every CPU has its own thread 0. */
	return ORDER(a->pid, b->pid) ?: a->pid ? 0 : ORDER(a->cpu, b->cpu);
}

static struct thread *thread_of(const struct bs_event *event)
{
	struct thread key = { .pid = event->context.pid, .cpu = event->cpu },
		      **found;
	struct thread *thread = current[event->cpu];

	if (thread && thread->pid == key.pid)
		return thread;
	found = tsearch(&key, &thread_tree, by_identity);
	if (*found == &key) {
		key.index = threads.count;
		memcpy(key.name, event->context.name, sizeof(key.name));
		*found = *APPEND(threads) = memcpy(malloc(sizeof(key)), &key,
						   sizeof(key));
	}
	return current[event->cpu] = *found;
}

static struct call *top(struct thread *thread)
{
	return thread->open.count ? &thread->open.at[thread->open.count - 1] :
				    NULL;
}

static void finish(struct thread *thread, u64 end)
{
	struct call *call = top(thread), *parent;

	thread->open.count--;
	parent = top(thread);
	call->end = max(end, call->start);
	call->ns = span_ns(call->start, call->end,
			   thread->spent - call->spent_before);
	/* Of a call whose entry was lost, so were some of the children. */
	call->self_ns = call->entered ?
				call->ns - min(call->ns, call->children_ns) :
				0;
	if (parent)
		parent->children_ns += call->ns;
	if (walker->leave)
		walker->leave(call, parent);
}

static void cut_off(struct thread *thread)
{
	*APPEND(thread->cut_off) = (struct interval){ top(thread)->start,
						      thread->last_time };
	finish(thread, thread->last_time);
}

/*
 * A call that lost its exit was given the events up to the next sign of that. If
 * some belong to this one, which lost its entry, this one yields, so that all nest.
 */
static u64 start_of_orphan(const struct thread *thread, u64 entry_time)
{
	size_t count = thread->cut_off.count;

	for (size_t back = 1; back <= min(count, (size_t)BS_MAX_DEPTH); back++)
		if (thread->cut_off.at[count - back].start < entry_time)
			return max(thread->cut_off.at[count - back].end,
				   entry_time);
	return entry_time;
}

static void begin(struct thread *thread, const struct bs_event *event,
		  bool entered)
{
	struct call *call = APPEND(thread->open);

	call->thread = thread;
	call->function = function_at(event->ip);
	call->ordinal = entered ? entries++ : ~0ULL;
	call->start = entered ? event->time :
				start_of_orphan(thread, event->entry_time);
	call->spent_before = thread->spent;
	call->ip = event->ip;
	call->depth = event->context.depth;
	call->cpu = event->cpu;
	call->in_irq = bs_in_irq(&event->context);
	call->entered = entered;
	if (walker->enter)
		walker->enter(call, thread->open.count > 1 ? call - 1 : NULL);
}

static void take_call_event(const struct bs_event *event)
{
	struct thread *thread = thread_of(event);
	bool is_exit = event->type == BS_EVENT_EXIT;
	struct call *call;

	/* What is open at this depth or below it, and is not this call, lost its exit. */
	while ((call = top(thread)) && call->depth >= event->context.depth &&
	       !(is_exit && call->ip == event->ip &&
		 call->start == event->entry_time &&
		 call->depth == event->context.depth))
		cut_off(thread);
	if (!is_exit || !call || call->depth != event->context.depth)
		begin(thread, event, !is_exit);
	if (is_exit) {
		top(thread)->returned = !event->abandoned;
		top(thread)->value = event->value;
		finish(thread, event->time);
	}
	thread->last_time = event->time;
	if (options.net)
		thread->spent += bs_event_cost(&walked->layout, event);
}

/* An earlier program's event, with the addresses and threads of the whole boot. */
static const struct bs_event *shift(const struct bs_event *event,
				    struct bs_event *copy)
{
	static u32 stack[BS_MAX_PAYLOAD_WORDS];

	*copy = *event;
	copy->context.pid += walked->pid_shift;
	copy->ip += walked->ip_shift;
	copy->caller += walked->ip_shift;
	if (event->type == BS_EVENT_STACK) {
		for (u32 i = 0; i < event->nr_words; i++)
			stack[i] = event->words[i] + walked->ip_shift;
		copy->words = stack;
	}
	return copy;
}

static bool take_event(struct bs_merge *merge, const struct bs_event *event,
		       const struct bs_event *exit)
{
	struct bs_event copies[2];

	if (walked != dump && walked->pid_shift) {
		event = shift(event, &copies[0]);
		exit = exit ? shift(exit, &copies[1]) : NULL;
	}
	if (walker->event)
		walker->event(event, exit);
	if (event->type == BS_EVENT_ENTRY || event->type == BS_EVENT_EXIT)
		take_call_event(event);
	if (exit)
		take_call_event(exit);
	return true;
}

static void take_loss(struct bs_merge *merge, unsigned int cpu, u64 count)
{
	struct thread *thread = current[cpu];

	/* Any of its open calls may have ended in the gap. */
	while (thread && thread->open.count)
		cut_off(thread);
	total_lost += count;
	if (walker->lost)
		walker->lost(cpu, count);
}

static bool load(struct bs_merge *merge, struct bs_cursor *cursor)
{
	const struct dump_cpu *cpu = &walked->cpus[cursor->cpu];
	static struct bs_coder coder;
	const struct block *block;
	u32 id = 0;

	if (cursor->seq == cpu->pages.count)
		return false;
	block = &cpu->pages.at[cursor->seq++];
	bs_start_decoding(&coder, walked->packed.bytes.at + block->start,
			  block->size);
	bs_code_page(&coder, &id, &cursor->copy);
	return true;
}

static void describe(struct bs_merge *merge, struct bs_event *event)
{
	long at = bs_search(walked->sites.at, walked->sites.count,
			    sizeof(struct message_site), event->ip);
	static const struct message_site lost = { 0, false, "(unknown)",
						  "(its format was lost)" };
	const struct message_site *site = at >= 0 && walked->sites.at[at].ip ==
								  event->ip ?
						  &walked->sites.at[at] :
						  &lost;

	event->origin = site->origin;
	event->format = site->format;
	event->named = site->named;
}

static void walk_program(const struct dump *program)
{
	static struct bs_cursor cursors[BS_MAX_CPUS];
	struct bs_merge merge = { program->layout.nr_cpus,
				  { NULL },
				  load,
				  describe,
				  take_event,
				  take_loss };

	for (unsigned int i = 0; i < merge.nr_cpus; i++) {
		cursors[i] = (struct bs_cursor){
			.cpu = i,
			.wanted = program->cpus[i].first,
			.end_ordinal = program->cpus[i].end
		};
		merge.cursors[i] = &cursors[i];
	}
	walked = program;
	bs_merge(&merge);
	EACH(thread, threads)
		while ((*thread)->open.count)
			finish(*thread,
			       max((*thread)->last_time, program->end_time));
	memset(current, 0, sizeof(current));
}

void walk(const struct walker *with)
{
	u64 missing;

	walker = with;
	entries = total_lost = 0;
	for (size_t i = 0; i < nr_programs(dump); i++)
		walk_program(program_at(dump, i));

	EACH(thread, threads) {
		free((*thread)->open.at);
		free((*thread)->cut_off.at);
	}
	tdestroy(thread_tree, free);
	thread_tree = NULL;
	threads.count = 0;

	missing = total_lost - min(total_lost, dump->totals.overwritten);
	if (missing && !dump->missing)
		log_warn(
			NULL,
			"%llu records are missing from the log; graph shows where",
			missing);
	dump->missing = missing;
}

int call_error(const struct call *call)
{
	u32 type = *bs_signature(&dump->image,
				 bs_address(&dump->image, call->ip));
	enum bs_kind kind = BS_TYPE_KIND(type);
	s64 number = bs_sign_extend(call->value, BS_TYPE_SIZE(type) ?: 4);

	if (!call->returned || (kind != BS_KIND_SIGNED &&
				kind != BS_KIND_POINTER && kind != BS_KIND_RAW))
		return 0;
	return number < 0 && number >= -MAX_ERRNO ? (int)number : 0;
}

const char *call_value(const struct call *call)
{
	u32 type = *bs_signature(&dump->image,
				 bs_address(&dump->image, call->ip));
	static char text[128];
	struct bs_buffer buffer;
	struct bs_out *out = bs_buffer(&buffer, text, sizeof(text));

	if (call->returned && BS_TYPE_KIND(type) != BS_KIND_NONE)
		bs_print_value(out, &dump->image, type, call->value, false);
	return text;
}
