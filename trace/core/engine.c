// SPDX-License-Identifier: MIT
/* The engine. Every way in leads here, unless its shortcut writes the same. */
#include <trace/core/engine.h>

#define EXIT_WORDS (sizeof(struct bs_exit_record) / 4)

static __always_inline bool takes_shortcuts(const struct bs_cpu *cpu)
{
	return cpu->shortcuts || bs_state.masked_sites;
}

static bool exit_is_wanted(const struct bs_cpu *cpu, u64 now)
{
	return bs_state.tracer == BS_HOOK_GRAPH &&
	       cpu->top != cpu->thread->hidden &&
	       !(cpu->top->time & BS_NEVER_ENTERED) &&
	       now - cpu->top->time >= bs_state.threshold;
}

/* For a call whose entry is in this context, which kept room for it. */
static void record_short_exit(struct bs_cpu *cpu, u64 now, u64 value)
{
	u32 tag = min((u32)(value >> 32) + 1, (u32)BS_TAG_EXIT_WIDE);
	bool wide = tag == BS_TAG_EXIT_WIDE;

	cpu->head[0] = (u32)now << BS_TAG_BITS | tag;
	bs_put64(cpu->head + 1, value);
	bs_commit(cpu, cpu->head + 2 + wide);
	cpu->extras += wide;
}

static noinline void pop_detached(struct bs_cpu *cpu, u64 value, bool abandoned,
				  u64 now)
{
	struct bs_thread *thread = cpu->thread;
	struct bs_frame *frame = cpu->top;

	bs_detach_frames(cpu);
	if (bs_state.profiling)
		bs_plugged(count_exit)(cpu, now);
	if (exit_is_wanted(cpu, now) &&
	    bs_make_room(cpu, now, BS_LONG_HEADER_WORDS + EXIT_WORDS)) {
		struct bs_exit_record *record = (void *)bs_payload(cpu);

		record->ip = frame->ip;
		record->abandoned = abandoned;
		bs_put64(record->entry_time, frame->time);
		bs_put64(record->value, value);
		bs_commit_long(cpu, now, BS_LONG_EXIT, EXIT_WORDS);
	} else {
		/* A reader follows the depth from record to record. */
		bs_end_context(cpu);
	}

	if (thread->root == frame)
		thread->root = NULL;
	if (thread->hidden == frame)
		thread->hidden = NULL;
	cpu->top = cpu->floor = frame - 1;
	/* The bounds count from the floor, which has just moved. */
	if (cpu->has_context || takes_shortcuts(cpu))
		bs_set_limits(cpu);
}

void bs_abandon_frame(struct bs_cpu *cpu)
{
	pop_detached(cpu, 0, true, bs_port_clock());
}

/* A fault can come at any store, so a frame is whole before it is the top. */
static void push_frame(struct bs_cpu *cpu, struct bs_regs *regs,
		       const u32 *record)
{
	struct bs_frame *frame = cpu->top + 1;

	frame->ret = regs->ret;
	frame->sp = regs->sp - BS_SP_BIAS - regs->pair * BS_FRAME_PAIR -
		    !record;
	frame->record = record ? (unsigned long)record : bs_recorded(regs->ip);
	if (BS_SHARES_SP)
		frame->mark = regs->fp;
	barrier();
	cpu->top = frame;
	regs->ret = bs_hook_for(regs->sp);
}

static void push_unrecorded(struct bs_cpu *cpu, struct bs_regs *regs, u64 time)
{
	bs_end_context(cpu);
	push_frame(cpu, regs, NULL);
	cpu->floor = cpu->top;
	cpu->top->time = time;
}

/* Returns false if there was no room, and then the call is not hooked yet. */
static bool record_entry(struct bs_cpu *cpu, struct bs_regs *regs, u64 now)
{
	bool args = bs_has_option(BS_OPT_ARGS);
	u32 *record;

	if (!bs_make_room(cpu, now, args ? BS_ARGS_ROOM : 0))
		return false;

	record = cpu->head;
	if (args) {
		bs_plugged(record_args)(cpu, regs, now);
	} else {
		record[0] = (u32)now << BS_TAG_BITS | BS_TAG_ENTRY;
		record[1] = bs_recorded(regs->ip);
		bs_commit(cpu, record + 2);
	}
	push_frame(cpu, regs, record);
	return true;
}

static void enter_graph(struct bs_cpu *cpu, struct bs_regs *regs,
			unsigned int sets)
{
	struct bs_thread *thread = cpu->thread;
	size_t depth = cpu->top - thread->frames;
	bool hides = sets & BIT(BS_SET_GRAPH_NOTRACE);
	bool needs_root = bs_state.active_sets & BIT(BS_SET_GRAPH_FILTER) &&
			  !thread->root;
	u64 now;

	if (!bs_may_record(cpu) || thread->hidden ||
	    (thread->irq_depth && !bs_has_option(BS_OPT_IRQS)) ||
	    (needs_root && !hides && !(sets & BIT(BS_SET_GRAPH_FILTER))) ||
	    (bs_state.max_depth && depth >= bs_state.max_depth))
		return;
	if (cpu->top == thread->last) {
		cpu->ring.too_deep++;
		return;
	}

	now = bs_port_clock();
	if (hides || bs_state.threshold_ns || !record_entry(cpu, regs, now))
		push_unrecorded(cpu, regs, now);
	if (hides) {
		thread->hidden = cpu->top;
	} else if (needs_root) {
		bs_detach_frames(cpu);
		thread->root = cpu->top;
	}
}

static void record_call(struct bs_cpu *cpu, const struct bs_regs *regs)
{
	u64 now = bs_port_clock();

	if (!bs_make_room(cpu, now, 0))
		return;
	cpu->head[0] = (u32)now << BS_TAG_BITS | BS_TAG_CALL;
	cpu->head[1] = bs_recorded(regs->ip);
	cpu->head[2] = bs_recorded(
		bs_instruction_at(bs_real_return(cpu, regs->ret, regs->sp)));
	bs_commit(cpu, cpu->head + 3);
}

/*
 * A call that is no deeper than an open one shows that a longjmp or a switch of
 * stacks left that one, unless it is its tail call. Addresses that are known
 * to be on two stacks do not compare, and a handler may have a stack of its own.
 */
static bool close_abandoned(struct bs_cpu *cpu, const struct bs_regs *regs)
{
	const struct bs_thread *thread = cpu->thread;
	struct bs_frame *live = cpu->top;
	bool tail_call = bs_is_hook(regs->ret);

	if (regs->sp > thread->stack_end ||
	    (thread->irq_depth && thread->stack_end == BS_UNKNOWN_STACK))
		return true;
	while (live != thread->frames &&
	       bs_frame_sp(live) + tail_call <= regs->sp &&
	       bs_frame_sp(live) >= thread->stack_start)
		live--;
	return live == cpu->top || bs_abandon(cpu, live, regs->sp, regs->fp);
}

static bool passes(unsigned int sets, enum bs_set filter)
{
	return !(bs_state.active_sets & ~sets & BIT(filter));
}

unsigned int bs_site_tracers(unsigned int sets)
{
	unsigned int tracers = 0;

	if (!bs_state.paused && passes(sets, BS_SET_FILTER) &&
	    !(sets & BIT(BS_SET_NOTRACE)))
		tracers = (BIT(bs_state.tracer) & ~BIT(BS_HOOK_NONE)) |
			  bs_state.profiling << BS_HOOK_PROFILE;
	if (bs_state.stack_tracer && passes(sets, BS_SET_STACK_FILTER))
		tracers |= BIT(BS_HOOK_STACK);
	return tracers;
}

static __always_inline unsigned int site_sets(const struct bs_regs *regs)
{
	return bs_state.active_sets || bs_state.has_triggers ?
		       bs_plugged(site_sets)(regs) :
		       0;
}

void bs_miss(struct bs_cpu *cpu, const struct bs_regs *regs)
{
	if (bs_site_tracers(site_sets(regs)) & ~BIT(BS_HOOK_STACK))
		bs_lose(cpu, bs_state.tracer == BS_HOOK_GRAPH ? 2 : 1);
}

void bs_enter(struct bs_cpu *cpu, struct bs_regs *regs, unsigned int hook)
{
	const struct bs_thread *thread = cpu->thread;
	unsigned int sets = 0, tracers = BIT(hook);
	const struct bs_frame *caller;
	bool counted;

	if (BS_HAS_PAIRS)
		regs->pair = hook >= BS_HOOK_GENERAL &&
			     (!bs_plug_of(returns_pair) ||
			      bs_plugged(returns_pair)(regs->entry));
	if (hook >= BS_HOOK_GENERAL) {
		sets = site_sets(regs);
		tracers = bs_site_tracers(sets);
	}
	if (!close_abandoned(cpu, regs)) {
		bs_miss(cpu, regs);
		return;
	}
	caller = cpu->top;

	if (tracers & BIT(BS_HOOK_STACK))
		bs_plugged(check_stack)(cpu, regs);
	if (sets & BS_SITE_TRIGGER)
		bs_plugged(run_triggers)(cpu, regs, false);
	/* A preempted thread can arrive from the trampoline of a past tracer. */
	tracers &= BIT(bs_state.tracer) | BIT(BS_HOOK_PROFILE);
	if (tracers & BIT(BS_HOOK_FUNCTION))
		record_call(cpu, regs);
	if (tracers & BIT(BS_HOOK_GRAPH))
		enter_graph(cpu, regs, sets);
	/* The profile times calls by their frames, which can also stand for the stack. */
	counted = tracers & BIT(BS_HOOK_PROFILE) && bs_may_record(cpu);
	if (cpu->top == caller && caller != thread->last &&
	    (counted || (!thread->muted &&
			 (bs_state.stack_tracer || bs_state.has_triggers) &&
			 !bs_can_walk_stack(thread))))
		push_unrecorded(cpu, regs,
				bs_port_clock() | BS_NEVER_ENTERED |
					(counted ? 0 : BS_NOT_COUNTED));
	if (counted)
		bs_plugged(count_entry)(cpu, regs, cpu->top != caller);
	/* C itself needs only the deadline and the event bound, which still hold. */
	if ((cpu->has_context && !cpu->deadline) || takes_shortcuts(cpu))
		bs_set_limits(cpu);
	if (sets & BS_SITE_TRIGGER)
		bs_plugged(run_triggers)(cpu, regs, true);
}

unsigned long bs_exit(struct bs_cpu *cpu, u64 value, unsigned long sp, u32 mark)
{
	struct bs_frame *frame = cpu->top;
	unsigned long ret;
	u64 now;

	while (frame != cpu->thread->frames && !bs_is_call(frame, sp, mark))
		frame--;
	if (frame == cpu->thread->frames ||
	    (frame != cpu->top && !bs_abandon(cpu, frame, sp, mark))) {
		bs_lock_shared(cpu);
		ret = bs_take_return(cpu, sp, mark);
		bs_unlock_shared(cpu);
		return ret;
	}
	if (BS_HAS_PAIRS && !(-frame->sp & BS_FRAME_PAIR))
		value = (u32)value;
	now = bs_port_clock();
	if (frame->sp & 1 || now >= READ_ONCE(cpu->deadline)) {
		pop_detached(cpu, value, false, now);
	} else {
		record_short_exit(cpu, now, value);
		cpu->top = frame - 1;
	}
	return frame->ret;
}
