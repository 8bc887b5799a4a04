// SPDX-License-Identifier: MIT
/* What the trampolines that mask pass on. Masking is all the lock that they need. */
#include <trace/hook/hook.h>

void bs_masked_enter(struct bs_regs *regs, unsigned int hook)
{
	regs->entry = regs->ip - 1;
	regs->pushed = BS_CALL_PUSH;
	regs->unknown_args = 0;
	bs_enter(bs_follow_mode(bs_this_cpu()), regs, hook);
}

unsigned long bs_masked_exit(u64 value, unsigned long sp, u32 mark)
{
	return bs_exit(bs_follow_mode(bs_this_cpu()), value, sp, mark);
}
