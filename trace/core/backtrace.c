// SPDX-License-Identifier: MIT
/* Backtraces: by the way in's own unwinder if it can, or else of the hooked calls. */
#include <trace/core/engine.h>

unsigned long bs_stack_end(const struct bs_cpu *cpu, unsigned long sp)
{
	const struct bs_thread *thread = cpu->thread;

	if (thread->stack_end != BS_UNKNOWN_STACK)
		return thread->stack_end;
	return cpu->top == thread->frames ?
		       sp :
		       max(sp, bs_frame_sp(thread->frames + 1));
}

void bs_unwind(const struct bs_cpu *cpu, const struct bs_context *at,
	       enum bs_from from, bs_visitor *visit, void *arg)
{
	const struct bs_frame *first = cpu->thread->frames + 1;
	unsigned long sp = at->sp;

	if (bs_can_walk_stack(cpu->thread)) {
		bs_plugged(unwind)(cpu, at, from, visit, arg);
		return;
	}
	if (from == BS_FROM_HERE)
		visit(arg, at->pc, true, 0);
	for (const struct bs_frame *frame = cpu->top; frame >= first; frame--) {
		u32 ip = frame->sp & 1 ?
				 frame->ip :
				 bs_entry_ip(bs_frame_record(cpu, frame));
		unsigned long end = frame == first ? bs_stack_end(cpu, sp) :
						     bs_frame_sp(frame);

		/* The call that is being entered has had its row. */
		if (from == BS_FROM_RETURN_ADDRESS &&
		    bs_frame_sp(frame) == at->sp)
			continue;
		visit(arg,
		      bs_image_address(
			      (s32)(bs_instruction_at(ip) - bs_state.base)),
		      false, end > sp ? end - sp : 0);
		sp = end;
	}
}

void bs_unwind_entry(const struct bs_cpu *cpu, const struct bs_regs *regs,
		     bs_visitor *visit, void *arg)
{
	struct bs_context caller;

	/* No initialiser, which can call the firmware's memset(), and so the tracer. */
	caller.pc = regs->ret;
	caller.sp = regs->sp;
	caller.fp = regs->fp;
	caller.lr = 0;
	if (BS_HAS_SECOND_FP)
		caller.scratch[1] = *regs->second_fp;
	visit(arg, bs_instruction_at(regs->ip), false, regs->pushed);
	bs_unwind(cpu, &caller, BS_FROM_RETURN_ADDRESS, visit, arg);
}
