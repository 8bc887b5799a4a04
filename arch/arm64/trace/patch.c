// SPDX-License-Identifier: MIT
#include <trace/arch.h>
#include <trace/trampolines.h>

#define INSN_NOP 0xd503201f
#define INSN_B 0x14000000
#define INSN_BL 0x94000000

static u32 branch(u32 opcode, unsigned long from, unsigned long to)
{
	return opcode | ((to - from) >> 2 & 0x3ffffff);
}

static void write_insn(unsigned long address, u32 insn)
{
	if (*(u32 *)address == insn)
		return;
	WRITE_ONCE(*(u32 *)address, insn);
	/* To the point of unification, then out of every CPU's I-cache. */
	__asm__ volatile("dc cvau, %0; dsb ish; ic ivau, %0; dsb ish"
			 :
			 : "r"(address)
			 : "memory");
}

void bs_patch_site(const struct bs_image *image, unsigned int index,
		   unsigned long site, unsigned int hook)
{
	unsigned long call = site + 4, to = bs_near_trampoline(image, hook);

	write_insn(call, to ? branch(INSN_BL, call, to) : INSN_NOP);
}

void bs_patch_jump(unsigned long nop, unsigned long target, bool taken)
{
	write_insn(nop, taken ? branch(INSN_B, nop, target) : INSN_NOP);
}
