/* SPDX-License-Identifier: MIT */
/* cpu.h's part for ARMv7-A, where the CPU's state is in coprocessor 15. */
#ifndef ARCH_LIB_A_PROFILE_H
#define ARCH_LIB_A_PROFILE_H

#ifndef __ASSEMBLER__
#include <lib/base.h>

struct bs_cpu;

/* CNTVCT. Without the isb, the read may be made ahead of earlier code. */
static __always_inline u64 bs_counter(void)
{
	u64 ticks;

	__asm__ volatile("isb; mrrc p15, 1, %Q0, %R0, c14" : "=r"(ticks));
	return ticks;
}

/* In user mode, this and the next do nothing. */
static __always_inline unsigned long bs_irq_save(void)
{
	unsigned long flags;

	__asm__ volatile("mrs %0, cpsr; cpsid if" : "=r"(flags) : : "memory");
	return flags;
}

static __always_inline void bs_irq_restore(unsigned long flags)
{
	__asm__ volatile("msr cpsr_c, %0" : : "r"(flags) : "memory");
}

/* Between those two. */
static __always_inline bool bs_may_clean_caches(unsigned long flags)
{
	return flags & 0xf; /* any mode but user's */
}

/* TPIDRPRW */
static __always_inline struct bs_cpu *bs_this_cpu(void)
{
	struct bs_cpu *cpu;

	__asm__ volatile("mrc p15, 0, %0, c13, c0, 4" : "=r"(cpu));
	return cpu;
}

static __always_inline void bs_set_this_cpu(struct bs_cpu *cpu)
{
	__asm__ volatile("mcr p15, 0, %0, c13, c0, 4" : : "r"(cpu) : "memory");
}

static __always_inline void bs_write_back(unsigned long address)
{
	__asm__ volatile("mcr p15, 0, %0, c7, c10, 1" /* DCCMVAC */
			 :
			 : "r"(address)
			 : "memory");
}

/* To the point of unification, then out of every CPU's I-cache and branch predictor. */
static __always_inline void bs_publish_code(unsigned long address)
{
	__asm__ volatile("mcr p15, 0, %0, c7, c11, 1; dsb ish\n"
			 "mcr p15, 0, %0, c7, c5, 1\n"
			 "mcr p15, 0, %0, c7, c5, 7; dsb ish"
			 :
			 : "r"(address)
			 : "memory");
}

#endif
#endif
