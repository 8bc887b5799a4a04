/* SPDX-License-Identifier: MIT */
/* The instructions that C has no words for. */
#ifndef ARCH_LIB_CPU_H
#define ARCH_LIB_CPU_H

#define BS_CACHE_LINE 16 /* the smallest that there can be */

#ifndef __ASSEMBLER__
#include <lib/base.h>

struct bs_cpu;

static __always_inline u64 bs_counter(void)
{
	u64 ticks;

	/* Without the isb, the read may be made ahead of earlier code. */
	__asm__ volatile("isb; mrs %0, cntvct_el0" : "=r"(ticks));
	return ticks;
}

static __always_inline unsigned long bs_irq_save(void)
{
	unsigned long flags;

	__asm__ volatile("mrs %0, daif; msr daifset, #3"
			 : "=r"(flags)
			 :
			 : "memory");
	return flags;
}

static __always_inline void bs_irq_restore(unsigned long flags)
{
	__asm__ volatile("msr daif, %0" : : "r"(flags) : "memory");
}

static __always_inline struct bs_cpu *bs_this_cpu(void)
{
	struct bs_cpu *cpu;

	__asm__ volatile("mrs %0, tpidr_el1" : "=r"(cpu));
	return cpu;
}

static __always_inline void bs_set_this_cpu(struct bs_cpu *cpu)
{
	__asm__ volatile("msr tpidr_el1, %0" : : "r"(cpu) : "memory");
}

static __always_inline void bs_refetch(void)
{
	__asm__ volatile("isb" ::: "memory");
}

static __always_inline void bs_write_back(unsigned long address)
{
	__asm__ volatile("dc cvac, %0" : : "r"(address) : "memory");
}

static __always_inline void bs_finish_write_back(void)
{
	__asm__ volatile("dsb sy" ::: "memory");
}

static __always_inline void bs_context_here(struct bs_context *context)
{
	__asm__ volatile("adr %0, .; mov %1, sp; mov %2, x29; mov %3, x30"
			 : "=&r"(context->pc), "=&r"(context->sp),
			   "=&r"(context->fp), "=&r"(context->lr));
}

#endif
#endif
