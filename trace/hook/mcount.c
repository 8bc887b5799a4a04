// SPDX-License-Identifier: MIT
/* Works out what a function was entered with, when -pg's call comes too late to see. */
#include <trace/hook/mcount.h>

static bool find_prologue(unsigned long ip, const unsigned long *slot,
			  struct bs_prologue *prologue, bool may_cache)
{
	u32 recorded = bs_recorded(ip);
	/* Only bs_trace() leaves room for the cache. */
	u64 *row = BS_NR_PROLOGUES && may_cache ? bs_state.prologues : NULL;
	u64 known = ~recorded;

	if (row) {
		row += (recorded & bs_state.prologue_mask) / sizeof(u64);
		known = READ_ONCE(*row);
	}
	if ((u32)known == recorded) {
		prologue->key = known >> 45 & 7;
		prologue->entry = ip - (known >> 32 & 0x1fff);
		prologue->above_fp = known >> 48;
		return true;
	}
	prologue->key = BS_NO_KEY;
	if (!bs_read_prologue(ip, slot, prologue) ||
	    (!prologue->key && bs_unsigned(*slot) != *slot))
		return false;
	if (BS_MAY_SIGN && prologue->key == BS_NO_KEY_YET) {
		unsigned int keys = bs_keys_that_show(
			*slot, (unsigned long)(slot - 1) + prologue->above_fp);

		/* With none, signing is off for now. Only both prove that it never signs. */
		if (keys < 2 &&
		    prologue->entry != (unsigned long)bs_image_start)
			return !keys;
		prologue->key = BS_NO_KEY;
	}
	if (row && !(prologue->above_fp >> 16))
		WRITE_ONCE(*row, BS_KNOWN_PROLOGUE(
					 recorded, ip - prologue->entry,
					 prologue->key, prologue->above_fp));
	return true;
}

/* A handler that finds its CPU held does without the cache: a row may be half read. */
static __always_inline bool find_whole(const struct bs_held *held,
				       unsigned long ip,
				       const unsigned long *slot,
				       struct bs_prologue *prologue)
{
	bool locks = BS_TEARS && !held->busy, found;

	if (locks)
		bs_lock_shared(held->cpu);
	found = find_prologue(ip, slot, prologue, !held->busy);
	if (locks)
		bs_unlock_shared(held->cpu);
	return found;
}

void bs_mcount(unsigned long ip, unsigned long *slot, unsigned long fp,
	       unsigned long sp, const unsigned long *saved)
{
	if (bs_is_running() && bs_is_traced_stack(sp)) {
		BS_HOLD(held);
		struct bs_prologue prologue;
		struct bs_regs regs;

		regs.ip = regs.entry = ip;
		if (!find_whole(&held, ip, slot, &prologue)) {
			if (held.cpu)
				bs_miss(held.cpu, &regs);
			return;
		}
		regs.entry = prologue.entry;
		regs.ret = bs_unsigned(*slot);
		regs.sp = fp + prologue.above_fp;
		regs.fp = slot[-1];
		regs.pushed = regs.sp - sp;
		regs.unknown_args = 0;
		if (bs_has_option(BS_OPT_ARGS))
			bs_plugged(find_args)(&regs, saved);
		bs_try_to_enter(&held, &regs);
		*slot = bs_signed(regs.ret, regs.sp, prologue.key);
	}
}
