// SPDX-License-Identifier: MIT
/* Works out what a function was entered with, when -pg's call comes too late to see. */
#include <trace/hook/mcount.h>

#if BS_NR_PROLOGUES

static bool find_prologue(unsigned long ip, struct bs_prologue *prologue)
{
	u64 *row = (u64 *)(&bs_state + 1) +
		   bs_recorded(ip) / 4 % BS_NR_PROLOGUES;
	/* Only bs_trace() leaves room for the cache. */
	u64 known = bs_state.threads ? READ_ONCE(*row) : 0;

	if ((u32)known == bs_recorded(ip)) {
		prologue->entry = ip - (u16)(known >> 32);
		prologue->above_fp = known >> 48;
		return true;
	}
	if (!bs_read_prologue(ip, prologue))
		return false;
	if (bs_state.threads && prologue->above_fp <= UINT16_MAX)
		WRITE_ONCE(*row, BS_KNOWN_PROLOGUE(bs_recorded(ip),
						   ip - prologue->entry,
						   prologue->above_fp));
	return true;
}

void bs_mcount(unsigned long ip, unsigned long *slot, unsigned long fp,
	       unsigned long sp, const unsigned long *saved)
{
	if (bs_is_running() && bs_is_traced_stack(sp)) {
		BS_HOLD(held);
		struct bs_prologue prologue;
		struct bs_regs regs;

		regs.ip = regs.entry = ip;
		if (!slot || !find_prologue(ip, &prologue)) {
			if (held.cpu)
				bs_miss(held.cpu, &regs);
			return;
		}
		regs.entry = prologue.entry;
		regs.ret = *slot;
		regs.sp = fp + prologue.above_fp;
		regs.fp = slot[-1];
		regs.pushed = regs.sp - sp;
		regs.unknown_args = 0;
		if (bs_has_option(BS_OPT_ARGS))
			bs_plugged(find_args)(&regs, saved);
		bs_try_to_enter(&held, &regs);
		*slot = regs.ret;
	}
}

#endif
