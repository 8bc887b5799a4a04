// SPDX-License-Identifier: MIT
/* Walks a dump's events in time order, and pairs them into each thread's calls. */
#include <search.h>

#include <tools/bootscope/model/calls.h>
#include <trace/format/merge.h>

#define MAX_ERRNO 4095

struct interval {
	u64 start, end;
};

/* A thread, and where the walk is in it. */
struct stack {
	struct thread thread;
	u64 last_time, spent;
	ARRAY(struct call) open;
	ARRAY(struct interval) cut_off; /* calls that lost their exits */
};

struct pairing {
	struct bs_merge merge;
	struct walk *walk;
	ARRAY(struct stack *) stacks;
	void *tree;
	struct stack *current[BS_MAX_CPUS];
	u64 entries;
	struct bs_coder coder;
	u32 backtrace[BS_MAX_PAYLOAD_WORDS];
};

static int by_identity(const void *left, const void *right)
{
	const struct thread *a = left, *b = right;

	return ORDER(a->idle, b->idle) ?:
		       a->idle	       ? ORDER(a->cpu, b->cpu) :
					 ORDER(a->pid, b->pid);
}

static struct stack *stack_of(struct pairing *p, const struct bs_event *event)
{
	const struct boot *program = p->walk->program;
	struct thread key = { .pid = event->context.pid,
			      .cpu = event->cpu,
			      .index = p->stacks.count,
			      .idle = bs_is_idle(&event->context) };
	struct stack *stack = p->current[event->cpu];
	void **found;

	if (stack && !by_identity(stack, &key))
		return stack;
	found = tsearch(&key, &p->tree, by_identity);
	if (*found == &key) {
		*found = *APPEND(p->stacks) = stack = calloc(1, sizeof(*stack));
		/* Every walk meets the threads in the order that the survey did. */
		stack->thread = key.index < program->threads.count ?
					program->threads.at[key.index] :
					key;
	}
	return p->current[event->cpu] = *found;
}

static struct call *top(struct stack *stack)
{
	return stack->open.count ? &stack->open.at[stack->open.count - 1] :
				   NULL;
}

static void finish(struct pairing *p, struct stack *stack, u64 end)
{
	struct call *call = top(stack), *parent;

	stack->open.count--;
	parent = top(stack);
	call->end = max(end, call->start);
	call->ns = span_ns(p->walk->boot, call->start, call->end,
			   stack->spent - call->spent_before);
	/* Of a call whose entry was lost, so were some of the children. */
	call->self_ns = call->entered ?
				call->ns - min(call->ns, call->children_ns) :
				0;
	if (parent)
		parent->children_ns += call->ns;
	if (p->walk->leave)
		p->walk->leave(p->walk, call, parent);
}

static void cut_off(struct pairing *p, struct stack *stack)
{
	*APPEND(stack->cut_off) = (struct interval){ top(stack)->start,
						     stack->last_time };
	finish(p, stack, stack->last_time);
}

/*
 * A call that lost its exit was given the events up to the next sign of that. If
 * some belong to this one, which lost its entry, this one yields, so that all nest.
 */
static u64 start_of_orphan(const struct stack *stack, u64 entry_time)
{
	size_t count = stack->cut_off.count;

	for (size_t back = 1; back <= min(count, (size_t)BS_MAX_DEPTH); back++)
		if (stack->cut_off.at[count - back].start < entry_time)
			return max(stack->cut_off.at[count - back].end,
				   entry_time);
	return entry_time;
}

static void begin(struct pairing *p, struct stack *stack,
		  const struct bs_event *event, bool entered)
{
	struct call *call = APPEND(stack->open);

	call->thread = &stack->thread;
	call->callers = stack->open.count - 1;
	call->function = function_at(p->walk->boot, event->ip);
	call->ordinal = entered ? p->entries++ : ~0ULL;
	call->start = entered ? event->time :
				start_of_orphan(stack, event->entry_time);
	call->spent_before = stack->spent;
	call->ip = event->ip;
	call->depth = event->context.depth;
	call->cpu = event->cpu;
	call->in_irq = bs_in_irq(&event->context);
	call->entered = entered;
	if (p->walk->enter)
		p->walk->enter(p->walk, call,
			       stack->open.count > 1 ? call - 1 : NULL);
}

static void take_call_event(struct pairing *p, const struct bs_event *event)
{
	struct stack *stack = stack_of(p, event);
	bool is_exit = event->type == BS_EVENT_EXIT;
	struct call *call;

	/* What is open at this depth or below it, and is not this call, lost its exit. */
	while ((call = top(stack)) && call->depth >= event->context.depth &&
	       !(is_exit && call->ip == event->ip &&
		 call->start == event->entry_time &&
		 call->depth == event->context.depth))
		cut_off(p, stack);
	if (!is_exit || !call || call->depth != event->context.depth)
		begin(p, stack, event, !is_exit);
	if (is_exit) {
		top(stack)->returned = !event->abandoned;
		top(stack)->value = event->value;
		finish(p, stack, event->time);
	}
	stack->last_time = event->time;
	if (p->walk->boot->net)
		stack->spent += bs_event_cost(&p->walk->program->layout, event);
}

/* An earlier program's event, with the addresses of the whole boot. */
static const struct bs_event *shift(struct pairing *p,
				    const struct bs_event *event,
				    struct bs_event *copy)
{
	*copy = *event;

	copy->ip += p->walk->program->ip_shift;
	copy->caller += p->walk->program->ip_shift;
	if (event->type == BS_EVENT_STACK) {
		for (u32 i = 0; i < event->nr_words; i++)
			p->backtrace[i] = event->words[i] +
					  p->walk->program->ip_shift;
		copy->words = p->backtrace;
	}
	return copy;
}

static bool take_event(struct bs_merge *merge, const struct bs_event *event,
		       const struct bs_event *exit)
{
	struct pairing *p = container_of(merge, struct pairing, merge);
	struct bs_event copies[2];

	if (p->walk->program != p->walk->boot) {
		event = shift(p, event, &copies[0]);
		exit = exit ? shift(p, exit, &copies[1]) : NULL;
	}
	p->walk->thread = &stack_of(p, event)->thread;
	if (p->walk->event)
		p->walk->event(p->walk, event, exit);
	if (event->type == BS_EVENT_ENTRY || event->type == BS_EVENT_EXIT)
		take_call_event(p, event);
	if (exit)
		take_call_event(p, exit);
	return true;
}

static void take_loss(struct bs_merge *merge, unsigned int cpu, u64 count)
{
	struct pairing *p = container_of(merge, struct pairing, merge);
	struct stack *stack = p->current[cpu];

	/* Any of its open calls may have ended in the gap. */
	while (stack && stack->open.count)
		cut_off(p, stack);

	if (p->walk->lost)
		p->walk->lost(p->walk, cpu, count);
}

static bool load(struct bs_merge *merge, struct bs_cursor *cursor)
{
	struct pairing *p = container_of(merge, struct pairing, merge);
	const struct boot_cpu *cpu = &p->walk->program->cpus[cursor->cpu];

	const struct block *block;
	u32 id = 0;

	if (cursor->seq == cpu->pages.count)
		return false;
	block = &cpu->pages.at[cursor->seq++];
	bs_start_decoding(&p->coder,
			  p->walk->program->packed.bytes.at + block->start,
			  block->size);
	bs_code_page(&p->coder, &id, &cursor->copy);
	return true;
}

static void describe(struct bs_merge *merge, struct bs_event *event)
{
	struct pairing *p = container_of(merge, struct pairing, merge);
	long at = bs_search(p->walk->program->sites.at,
			    p->walk->program->sites.count,
			    sizeof(struct message_site), event->ip);
	static const struct message_site lost = { 0, false, "(unknown)",
						  "(its format was lost)" };
	const struct message_site *site =
		at >= 0 && p->walk->program->sites.at[at].ip == event->ip ?
			&p->walk->program->sites.at[at] :
			&lost;

	event->origin = site->origin;
	event->format = site->format;
	event->named = site->named;
}

static void walk_program(struct walk *walk)
{
	const struct boot *program = walk->program;
	unsigned int nr_cpus = program->layout.nr_cpus;
	struct bs_cursor *cursors = calloc(nr_cpus, sizeof(*cursors));
	struct pairing p = {
		{ nr_cpus, { NULL }, load, describe, take_event, take_loss },
		walk
	};

	for (unsigned int i = 0; i < nr_cpus; i++) {
		cursors[i].cpu = i;
		cursors[i].wanted = program->cpus[i].first;
		cursors[i].end_ordinal = program->cpus[i].end;
		p.merge.cursors[i] = &cursors[i];
	}
	bs_merge(&p.merge);
	EACH(stack, p.stacks) {
		while ((*stack)->open.count)
			finish(&p, *stack,
			       max((*stack)->last_time, program->end_time));
		free((*stack)->open.at);
		free((*stack)->cut_off.at);
	}
	tdestroy(p.tree, free);
	free(p.stacks.at);
	free(cursors);
}

void walk_calls(struct walk *walk)
{
	for (size_t i = 0; i < nr_programs(walk->boot); i++) {
		walk->program = program_at(walk->boot, i);
		walk_program(walk);
	}
}

int call_error(const struct boot *boot, const struct call *call)
{
	u32 type = return_type(boot, call->ip);
	enum bs_kind kind = BS_TYPE_KIND(type);
	s64 number = bs_sign_extend(call->value, BS_TYPE_SIZE(type) ?: 4);

	if (!call->returned || (kind != BS_KIND_SIGNED &&
				kind != BS_KIND_POINTER && kind != BS_KIND_RAW))
		return 0;
	return number < 0 && number >= -MAX_ERRNO ? (int)number : 0;
}
