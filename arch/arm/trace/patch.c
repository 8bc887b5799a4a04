// SPDX-License-Identifier: MIT
#include <trace/arch.h>
#include <trace/insns.h>
#include <trace/trampolines.h>

/* BS_JUMP_NOP */
#define THUMB_JUMP_NOP 0x0c00f02c
#define ARM_JUMP_NOP 0xe3ccc000

/*
 * In Thumb it may straddle two words, and two cache lines. No handler of this CPU's
 * must run the half of it.
 */
static void write_insn(unsigned long address, u32 insn)
{
	volatile u16 *halves = (u16 *)address;
	unsigned long flags;

	if (halves[0] == (u16)insn && halves[1] == insn >> 16)
		return;
	flags = bs_irq_save();
	halves[0] = insn;
	halves[1] = insn >> 16;
	if (bs_may_clean_caches(flags)) {
		bs_publish_code(address);
		if ((address + 2) % BS_CACHE_LINE == 0)
			bs_publish_code(address + 2);
	}
	bs_refetch();
	bs_irq_restore(flags);
}

void bs_patch_site(const struct bs_image *image, unsigned int index,
		   unsigned long site, unsigned int hook)
{
	bool thumb = *(const u16 *)site == THUMB_MOV_IP_LR;
	unsigned long call = site + (thumb ? 2 : 4);

	write_insn(call,
		   site_call(thumb, call, bs_near_trampoline(image, hook)));
}

void bs_patch_jump(unsigned long nop, unsigned long target, bool taken)
{
	/* ARM's condition "always", which neither Thumb instruction has there. */
	bool arm = ((const u16 *)nop)[1] >> 12 == 0xe;

	if (arm)
		write_insn(nop, taken ? arm_branch(ARM_B, nop, target) :
					ARM_JUMP_NOP);
	else
		write_insn(nop, taken ? thumb_branch(THUMB_B_W, nop, target) :
					THUMB_JUMP_NOP);
}
