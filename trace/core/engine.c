// SPDX-License-Identifier: MIT
/* The graph and function tracers, for every call that a hot path passes on. */
#include <trace/core/state.h>

#define EXIT_WORDS (sizeof(struct bs_exit_record) / 4)
#define ARGS_WORDS (1 + 2 * BS_NR_ARGS)

static bool exit_is_wanted(const struct bs_cpu *cpu, u64 now)
{
	return bs_state.tracer == BS_HOOK_GRAPH &&
	       cpu->top != cpu->thread->hidden &&
	       cpu->top->time != BS_NEVER_ENTERED &&
	       now - cpu->top->time >= bs_state.threshold;
}

void bs_pop_frame(struct bs_cpu *cpu, unsigned long value, bool abandoned)
{
	struct bs_thread *thread = cpu->thread;
	struct bs_frame *frame = cpu->top;
	u64 now = bs_counter();

	bs_seal_frames(cpu);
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
	bs_set_limits(cpu);
}

/* A fault can come at any store, so a frame is whole before it is the top. */
static void push_frame(struct bs_cpu *cpu, const struct bs_regs *regs,
		       const u32 *record)
{
	struct bs_frame *frame = cpu->top + 1;

	frame->ret = regs->ret;
	frame->sp = regs->sp - BS_SP_BIAS - !record;
	if (record)
		frame->record = record;
	else
		frame->ip = regs->ip;
	barrier();
	cpu->top = frame;
}

/* Its exit will come to C. */
static void push_sealed_frame(struct bs_cpu *cpu, const struct bs_regs *regs,
			      u64 now)
{
	bs_seal_frames(cpu);
	push_frame(cpu, regs, NULL);
	cpu->floor = cpu->top;
	cpu->top->time = now;
}

bool bs_push_unrecorded(struct bs_cpu *cpu, const struct bs_regs *regs)
{
	if (cpu->top == cpu->thread->frames + BS_MAX_DEPTH)
		return false;
	bs_end_context(cpu);
	push_sealed_frame(cpu, regs, bs_counter());
	return true;
}

/* Returns false if there was no room, and then the call is not hooked yet. */
static bool record_entry(struct bs_cpu *cpu, const struct bs_regs *regs)
{
	/* An entry is accepted only with room for its frame; see graph_bound. */
	size_t words = BS_LONG_HEADER_WORDS + sizeof(struct bs_frame) / 4;
	/* By the time of a compiled-in call, the arguments may be anywhere. */
	bool args = bs_has_option(BS_OPT_ARGS) && !bs_state.only_cpu;
	u64 now = bs_counter();
	u32 *record;

	if (!bs_make_room(cpu, now, args ? words + ARGS_WORDS : words))
		return false;

	record = cpu->head;
	if (args) {
		u32 *payload = bs_payload(cpu);

		payload[0] = regs->ip;
		for (size_t i = 0; i < BS_NR_ARGS; i++)
			bs_put64(payload + 1 + 2 * i, regs->args[i]);
		bs_commit_long(cpu, now, BS_LONG_ENTRY, ARGS_WORDS);
		push_sealed_frame(cpu, regs, now);
	} else {
		record[0] = (u32)now << BS_TAG_BITS | BS_TAG_ENTRY;
		record[1] = regs->ip;
		bs_commit(cpu, record + 2);
		push_frame(cpu, regs, record);
	}
	return true;
}

static void enter(struct bs_cpu *cpu, const struct bs_regs *regs,
		  unsigned int sets)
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
		bs_push_unrecorded(cpu, regs);
		thread->hidden = cpu->top;
		return;
	}
	if (bs_state.threshold_ns || !record_entry(cpu, regs))
		bs_push_unrecorded(cpu, regs);
	if (needs_root) {
		bs_seal_frames(cpu);
		thread->root = cpu->top;
	}
}

bool bs_graph_entry(struct bs_cpu *cpu, const struct bs_regs *regs,
		    unsigned int sets)
{
	const struct bs_frame *caller = cpu->top;

	enter(cpu, regs, sets);
	bs_set_limits(cpu);
	return cpu->top != caller;
}

void bs_record_call(struct bs_cpu *cpu, u32 ip, u32 caller)
{
	u64 now = bs_counter();

	if (!bs_make_room(cpu, now, 3))
		return;
	cpu->head[0] = (u32)now << BS_TAG_BITS | BS_TAG_CALL;
	cpu->head[1] = ip;
	cpu->head[2] = caller;
	bs_commit(cpu, cpu->head + 3);
	bs_set_limits(cpu);
}
