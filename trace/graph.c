// SPDX-License-Identifier: MIT
/* The graph tracer, for every entry and exit that its trampolines pass on. */
#include <trace/tracer.h>

#define EXIT_WORDS (sizeof(struct bs_exit_record) / 4)
#define ARGS_WORDS (1 + 2 * BS_NR_ARGS)

static bool exit_is_wanted(const struct bs_cpu *cpu, u64 now)
{
	return bs_state.tracer == BS_HOOK_GRAPH &&
	       cpu->top != cpu->thread->hidden &&
	       now - cpu->top->time >= bs_state.threshold;
}

static void pop_frame(struct bs_cpu *cpu, unsigned long value, bool abandoned)
{
	struct bs_thread *thread = cpu->thread;
	struct bs_frame *frame = cpu->top;
	u64 now = bs_counter();

	bs_seal_frames(cpu);
	if (exit_is_wanted(cpu, now) &&
	    bs_make_room(cpu, now, BS_LONG_HEADER_WORDS + EXIT_WORDS)) {
		struct bs_exit_record *record = (void *)bs_take_room(
			cpu, now, BS_LONG_EXIT, EXIT_WORDS);

		record->ip = frame->ip;
		record->abandoned = abandoned;
		bs_put64(record->entry_time, frame->time);
		bs_put64(record->value, value);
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
	bs_set_limits(cpu);
}

unsigned long bs_exit(unsigned long value, unsigned long sp)
{
	struct bs_cpu *cpu = bs_this_cpu();
	struct bs_frame *frame = cpu->top;

	for (;; frame--) {
		/* Stacks were switched behind our back; there is no way home. */
		if (frame == cpu->thread->frames)
			__builtin_trap();
		if (bs_frame_sp(frame) == sp)
			break;
	}
	while (cpu->top != frame)
		pop_frame(cpu, 0, true);
	pop_frame(cpu, value, false);
	return frame->ret;
}

void bs_exit_thread(void)
{
	struct bs_cpu *cpu = bs_this_cpu();

	while (cpu->top != cpu->thread->frames)
		pop_frame(cpu, 0, true);
	bs_mute(true);
}

/*
 * A call that is no deeper than an open one shows that a longjmp left that
 * one, unless it is its tail call. Only addresses on one stack compare.
 */
static void close_abandoned(struct bs_cpu *cpu, const struct bs_regs *regs)
{
	const struct bs_thread *thread = cpu->thread;
	bool tail_call = regs->ret == (unsigned long)bs_return_hook;

	if (regs->sp > thread->stack_end)
		return;
	while (cpu->top != thread->frames &&
	       bs_frame_sp(cpu->top) >= thread->stack_start &&
	       bs_frame_sp(cpu->top) + tail_call <= regs->sp)
		pop_frame(cpu, 0, true);
}

static struct bs_frame *push_frame(struct bs_cpu *cpu, struct bs_regs *regs)
{
	struct bs_frame *frame = ++cpu->top;

	frame->ret = regs->ret;
	frame->sp = regs->sp - BS_SP_BIAS;
	regs->ret = (unsigned long)bs_return_hook;
	return frame;
}

/* Its exit will come to C. */
static void push_sealed_frame(struct bs_cpu *cpu, struct bs_regs *regs, u64 now)
{
	struct bs_frame *frame;

	bs_seal_frames(cpu);
	frame = cpu->floor = push_frame(cpu, regs);
	frame->sp--;
	frame->ip = regs->ip;
	frame->time = now;
}

static void push_unrecorded(struct bs_cpu *cpu, struct bs_regs *regs)
{
	bs_end_context(cpu);
	push_sealed_frame(cpu, regs, bs_counter());
}

/* Returns false if there was no room, and then the call is not hooked yet. */
static bool record_entry(struct bs_cpu *cpu, struct bs_regs *regs)
{
	/* An entry is accepted only with room for its frame; see graph_bound. */
	size_t words = BS_LONG_HEADER_WORDS + sizeof(struct bs_frame) / 4;
	bool args = bs_has_option(BS_OPT_ARGS);
	u64 now = bs_counter();
	u32 *record;

	if (!bs_make_room(cpu, now, args ? words + ARGS_WORDS : words))
		return false;

	record = cpu->head;
	if (args) {
		u32 *payload = bs_take_room(cpu, now, BS_LONG_ENTRY,
					    ARGS_WORDS);

		payload[0] = regs->ip;
		for (size_t i = 0; i < BS_NR_ARGS; i++)
			bs_put64(payload + 1 + 2 * i, regs->args[i]);
		push_sealed_frame(cpu, regs, now);
	} else {
		record[0] = (u32)now << BS_TAG_BITS | BS_TAG_ENTRY;
		record[1] = regs->ip;
		cpu->head += 2;
		push_frame(cpu, regs)->record = record;
	}
	return true;
}

static void enter(struct bs_cpu *cpu, struct bs_regs *regs, unsigned int sets)
{
	struct bs_thread *thread = cpu->thread;
	size_t depth = cpu->top - thread->frames;
	bool hides = sets & BIT(BS_SET_GRAPH_NOTRACE);
	bool needs_root = bs_state.active_sets & BIT(BS_SET_GRAPH_FILTER) &&
			  !thread->root;

	if (!bs_may_record(cpu) || thread->hidden ||
	    (thread->in_irq && !bs_has_option(BS_OPT_IRQS)) ||
	    (needs_root && !hides && !(sets & BIT(BS_SET_GRAPH_FILTER))) ||
	    (bs_state.max_depth && depth >= bs_state.max_depth))
		return;
	if (depth == BS_MAX_DEPTH) {
		cpu->ring.too_deep++;
		return;
	}

	if (hides) {
		push_unrecorded(cpu, regs);
		thread->hidden = cpu->top;
		return;
	}
	if (bs_state.threshold_ns || !record_entry(cpu, regs))
		push_unrecorded(cpu, regs);
	if (needs_root) {
		bs_seal_frames(cpu);
		thread->root = cpu->top;
	}
}

void bs_graph_entry(struct bs_cpu *cpu, struct bs_regs *regs, unsigned int sets)
{
	close_abandoned(cpu, regs);
	enter(cpu, regs, sets);
	bs_set_limits(cpu);
}
