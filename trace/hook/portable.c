// SPDX-License-Identifier: MIT
/*
 * What the portable trampolines pass on. They keep no register and mask nothing,
 * so they run from ROM at any privilege. A handler that arrives while the tracer
 * is at work finds its CPU locked, and runs untraced.
 */
#include <trace/hook/hook.h>

void bs_try_to_enter(const struct bs_held *held, struct bs_regs *regs)
{
	if (!held->busy)
		bs_enter(held->cpu, regs, BS_HOOK_PORTABLE);
	else if (held->cpu && !held->masked) /* else the tracer made the call */
		bs_miss(held->cpu, regs);
}

void bs_portable_enter(struct bs_regs *regs)
{
	if (bs_is_ready() && bs_is_traced_stack(regs->sp - BS_CALL_PUSH)) {
		BS_HOLD(held);

		regs->entry = regs->ip - 1;
		regs->pushed = BS_CALL_PUSH;
		regs->unknown_args = 0;
		bs_try_to_enter(&held, regs);
	}
}

unsigned long bs_portable_exit(u64 value, unsigned long sp, u32 mark)
{
	BS_HOLD(held);

	if (!held.busy)
		return bs_exit(held.cpu, value, sp, mark);
	bs_note_preemption(&held);
	return bs_take_return(held.cpu ?: bs_state.cpus, sp, mark);
}
