// SPDX-License-Identifier: MIT
/*
 * Tracing with the calls that -pg compiles in. It patches nothing, keeps no
 * register and masks no interrupt, so it runs from ROM at any privilege level.
 * Instead, a gate turns away a handler that arrives while it is at work.
 */
#include <trace/mcount.h>

/* A frame's lowest bit says that it is sealed. */
#define EVEN(key) ((key) & ~1UL)

static __always_inline void close_gate(struct bs_single *program)
{
	WRITE_ONCE(program->state.gate, (unsigned long)program + 1);
	barrier();
}

static __always_inline void open_gate(struct bs_single *program)
{
	barrier();
	WRITE_ONCE(program->state.gate, (unsigned long)program);
}

void bs_mcount_missed(void)
{
	struct bs_cpu *cpu = &bs_program.cpu;

	if (EVEN(bs_state.gate) == BS_GATE_OPEN && bs_may_record(cpu) &&
	    bs_state.tracer)
		cpu->ring.dropped += bs_state.tracer == BS_HOOK_GRAPH ? 2 : 1;
}

static void write_off(struct bs_cpu *cpu)
{
	unsigned int index = bs_program.nr_written_off++ % BS_MAX_WRITTEN_OFF;

	bs_program.written_off[index] =
		(struct bs_written_off){ bs_frame_sp(cpu->top), cpu->top->ret };
	bs_pop_frame(cpu, 0, true);
}

/* A longjmp has left any open call that has the new one's caller, or its place. */
static void close_abandoned(struct bs_cpu *cpu, const struct bs_regs *regs)
{
	bool tail_call = regs->ret == (unsigned long)bs_mcount_return;
	struct bs_frame *live = cpu->top;

	if (cpu->thread->in_irq)
		return;
	for (struct bs_frame *frame = live; frame > cpu->thread->frames;
	     frame--) {
		bool same_caller = bs_frame_sp(frame) == regs->sp;

		if (tail_call && same_caller) {
			live = frame;
			break;
		}
		if (!tail_call &&
		    ((same_caller && regs->sp) || regs->fp >= frame->place))
			live = frame - 1;
	}
	while (cpu->top != live)
		write_off(cpu);
}

/* With no tables to unwind by, the hooked calls stand for the stack. */
void bs_unwind_hooked(const struct bs_context *context, bool from_caller,
		      bs_visitor *visit, void *arg)
{
	struct bs_cpu *cpu = &bs_program.cpu;
	const struct bs_frame *first = cpu->thread->frames + 1;
	unsigned long end = cpu->thread->stack_end;

	if (!from_caller && context)
		visit(arg, context->pc, true, 0);
	bs_seal_frames(cpu);
	for (const struct bs_frame *frame = cpu->top; frame >= first; frame--) {
		const struct bs_frame *low = frame + !BS_PLACE_IS_LOW;
		unsigned long bottom =
			min(low, (const struct bs_frame *)cpu->top)->place;
		unsigned long top = low[-1].place;

		if (frame == first)
			top = end == ~0UL ? first->place : end;
		visit(arg, bs_image_address(frame->ip - bs_state.base), false,
		      top > bottom ? top - bottom : 0);
	}
}

static void check_stack(struct bs_cpu *cpu)
{
	struct bs_thread *thread = cpu->thread;
	unsigned long end = thread->stack_end;

	if (bs_is_deepest(cpu, cpu->top->place,
			  end == ~0UL ? thread->frames[1].place : end))
		bs_unwind_hooked(NULL, true, bs_add_stack_row, &cpu->deepest);
}

static u32 real_caller(const struct bs_cpu *cpu, unsigned long ret)
{
	for (const struct bs_frame *frame = cpu->top;
	     ret == (unsigned long)bs_mcount_return &&
	     frame > cpu->thread->frames;
	     frame--)
		ret = frame->ret;
	return bs_recorded(ret);
}

static noinline void enter_slowly(unsigned long ip, unsigned long *slot,
				  unsigned long key, unsigned long place)
{
	struct bs_cpu *cpu = &bs_program.cpu;
	bool hooked = false;
	struct bs_regs regs;

	regs.ip = bs_recorded(ip);
	regs.ret = *slot;
	regs.sp = EVEN(key);
	regs.fp = place;
	if (!cpu->thread->muted) {
		close_abandoned(cpu, &regs);
		if (bs_state.tracer == BS_HOOK_FUNCTION && !bs_state.paused)
			bs_record_call(cpu, regs.ip,
				       real_caller(cpu, regs.ret));
		if (bs_state.tracer == BS_HOOK_GRAPH && !bs_state.paused)
			hooked = bs_graph_entry(cpu, &regs, 0);
		if (!hooked && bs_state.stack_tracer &&
		    bs_push_unrecorded(cpu, &regs)) {
			cpu->top->time = BS_NEVER_ENTERED;
			hooked = true;
		}
	}
	if (hooked) {
		cpu->top->place = place;
		*slot = (unsigned long)bs_mcount_return;
		if (bs_state.stack_tracer)
			check_stack(cpu);
	}
	open_gate(&bs_program);
}

/* This and the next are hot: with their calls in tail position, they need no frame. */
void bs_mcount(unsigned long ip, unsigned long *slot, unsigned long key,
	       unsigned long place)
{
	struct bs_single *program = &bs_program;
	struct bs_cpu *cpu = &program->cpu;
	struct bs_frame *top;
	u32 *record;
	u64 now;

	if (place - program->state.stack_start > program->state.stack_size)
		return;
	if (unlikely(program->state.gate != (unsigned long)program)) {
		bs_mcount_missed();
		return;
	}
	close_gate(program);
	now = bs_counter();
	record = cpu->head;
	top = cpu->top;
	if (unlikely(now >= cpu->deadline ||
		     (unsigned long)record + (unsigned long)top >=
			     cpu->graph_bound ||
		     key > top->place || place >= top->place)) {
		enter_slowly(ip, slot, key, place);
		return;
	}
	record[0] = (u32)now << BS_TAG_BITS | BS_TAG_ENTRY;
	record[1] = ip - (unsigned long)bs_mcount_return +
		    program->state.recorded_hook;
	top[1].ret = *slot;
	top[1].sp = EVEN(key) - BS_SP_BIAS;
	top[1].record = record;
	top[1].place = place;
	*slot = (unsigned long)bs_mcount_return;
	bs_commit(cpu, record + 2);
	cpu->top = top + 1;
	open_gate(program);
}

static noinline unsigned long exit_slowly(unsigned long value,
					  unsigned long key)
{
	struct bs_frame *frame = bs_close_call(&bs_program.cpu, value,
					       EVEN(key));
	unsigned long ret = frame ? frame->ret : 0;

	for (unsigned int left = BS_MAX_WRITTEN_OFF; !ret; left--) {
		const struct bs_written_off *call =
			&bs_program.written_off[--bs_program.nr_written_off %
						BS_MAX_WRITTEN_OFF];

		/* Stacks were switched behind our back; there is no way home. */
		if (!left)
			__builtin_trap();
		if (call->key == EVEN(key))
			ret = call->ret;
	}
	open_gate(&bs_program);
	return ret;
}

/* A call that was hooked began with the gate open, so it ends with it open. */
unsigned long bs_mcount_exit(unsigned long value, unsigned long key)
{
	struct bs_single *program = &bs_program;
	struct bs_cpu *cpu = &program->cpu;
	u64 tag = ((s64)(long)value >> 32) + 1, now;
	struct bs_frame *top;
	unsigned long ret;
	u32 *record;

	close_gate(program);
	now = bs_counter();
	record = cpu->head;
	top = cpu->top;
	if (unlikely(now >= cpu->deadline || top->sp != EVEN(key) - BS_SP_BIAS))
		return exit_slowly(value, key);

	ret = top->ret;
	if (likely(tag <= BS_TAG_EXIT)) {
		record[0] = (u32)now << BS_TAG_BITS | tag;
		record[1] = value;
		bs_commit(cpu, record + 2);
	} else {
		record[0] = (u32)now << BS_TAG_BITS | BS_TAG_EXIT_WIDE;
		bs_put64(record + 1, value);
		bs_commit(cpu, record + 3);
		cpu->tally++;
	}
	cpu->top = top - 1;
	open_gate(program);
	return ret;
}
