/* SPDX-License-Identifier: MIT */
/* PowerPC's direct branch, and how code is patched with one. */
#ifndef ARCH_POWERPC_BRANCH_H
#define ARCH_POWERPC_BRANCH_H

#include <lib/base.h>

#define BS_INSN_NOP 0x60000000
#define BS_BRANCH_LINKS 1
#define BS_BRANCH_REACH (32L << 20)

static __always_inline u32 bs_branch(u64 from, u64 to)
{
	return 0x48000000 | ((to - from) & 0x3fffffc);
}

static __always_inline bool bs_branch_reaches(u64 from, u64 to)
{
	return to - from + BS_BRANCH_REACH < 2 * BS_BRANCH_REACH;
}

static inline void bs_write_insn(unsigned long address, u32 insn)
{
	if (*(u32 *)address == insn)
		return;
	WRITE_ONCE(*(u32 *)address, insn);
	/* Out to memory, then out of every CPU's instruction cache. */
	__asm__ volatile("dcbst 0, %0; sync; icbi 0, %0; sync"
			 :
			 : "r"(address)
			 : "memory");
}

#endif
