// SPDX-License-Identifier: MIT
#include <trace/arch.h>
#include <trace/hook/trampolines.h>
#include <trace/insn.h>

static void write_insn(unsigned long address, u32 insn)
{
	if (*(u32 *)address == insn)
		return;
	WRITE_ONCE(*(u32 *)address, insn);
	/* The caches are coherent, but another CPU's ibar covers only the stores that it sees. */
	__asm__ volatile("dbar 0" ::: "memory");
	bs_refetch();
}

void bs_patch_site(const struct bs_image *image, unsigned int index,
		   unsigned long site, unsigned int hook)
{
	unsigned long to = bs_near_trampoline(image, hook);

	write_insn(site + 4,
		   to ? site_call(*(u32 *)site, to - site) : INSN_NOP);
}

void bs_patch_jump(unsigned long nop, unsigned long target, bool taken)
{
	u32 words = (target - nop) >> 2;

	write_insn(nop, taken ? INSN_B | (words & 0xffff) << 10 |
					(words >> 16 & 0x3ff) :
				INSN_NOP);
}
