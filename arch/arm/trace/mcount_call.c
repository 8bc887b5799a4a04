// SPDX-License-Identifier: MIT
/* The calls of -pg that its shortcut leaves. */
#include <trace/frame.h>
#include <trace/hook/hook.h>

/* A row of the cache of prologues. The offsets are from the shortcut's sp. */
struct row {
	u32 ip;
	u32 slot : 12; /* of the return address */
	u32 length : 8; /* from the entry to the ip, in halfwords */
	u32 frame_sp : 12;
};

#define MAX_OFFSET 4095
#define MAX_LENGTH 511

/* Sets @regs' entry and sp. Gives where the return address is, or NULL. */
static unsigned long *read_frame(struct bs_mcount_frame *saved,
				 struct bs_regs *regs, struct row *row)
{
	unsigned long base = (unsigned long)(saved + 1) - BS_SP_BIAS;
	unsigned long ip = saved->ip, top, slot;
	struct bs_layout layout;

	if (row && row->ip == ip) {
		regs->entry = bs_instruction_at(ip) - 2 * row->length;
		regs->sp = base + row->frame_sp + BS_SP_BIAS + BS_FRAME_PAIR;
		return (unsigned long *)(base + row->slot);
	}
	/* For mcount, what was pushed is the call's own return address. */
	if (!bs_read_layout(ip, saved->lr != ip, &layout))
		return NULL;
	top = layout.depth +
	      (layout.by_fp ?
		       saved->regs[ip & BS_MODE_BIT ? THUMB_FP : ARM_FP] :
		       base + BS_SP_BIAS);
	slot = layout.ret_depth ? top - layout.ret_depth :
				  (unsigned long)&saved->lr;
	regs->entry = layout.entry;
	regs->sp = layout.sp_in_r0 ? saved->regs[0] : top;
	if (row && !layout.by_fp && !layout.sp_in_r0 &&
	    top - base <= MAX_OFFSET && ip - layout.entry <= MAX_LENGTH)
		*row = (struct row){ ip, slot - base, (ip - layout.entry) / 2,
				     layout.depth - BS_FRAME_PAIR };
	return (unsigned long *)slot;
}

/* A row is two words. Only the lock of the only CPU keeps it from being seen torn. */
static struct row *row_for(const struct bs_held *held, unsigned long ip)
{
	if (held->busy || !bs_state.prologues || bs_state.nr_cpus > 1)
		return NULL;
	return (void *)((char *)bs_state.prologues +
			(ip & bs_state.prologue_mask));
}

void bs_arm_mcount(struct bs_mcount_frame *saved)
{
	unsigned long sp = (unsigned long)(saved + 1);

	if (bs_is_running() && bs_is_traced_stack(sp)) {
		BS_HOLD(held);
		struct bs_regs regs;
		unsigned long *slot;

		regs.ip = regs.entry = saved->ip;
		slot = read_frame(saved, &regs, row_for(&held, saved->ip));
		if (!slot) {
			if (held.cpu)
				bs_miss(held.cpu, &regs);
			return;
		}
		regs.ret = *slot;
		regs.pushed = regs.sp - sp;
		regs.unknown_args = 0;
		if (bs_has_option(BS_OPT_ARGS))
			bs_plugged(find_args)(&regs, saved->regs);
		bs_try_to_enter(&held, &regs);
		*slot = regs.ret;
	}
}
