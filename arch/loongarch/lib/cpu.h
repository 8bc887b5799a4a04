/* SPDX-License-Identifier: MIT */
/* The instructions that C has no words for. */
#ifndef ARCH_LIB_CPU_H
#define ARCH_LIB_CPU_H

#define BS_CACHE_LINE 4096

/* The CSR of the current mode, and its bit that enables interrupts. */
#define BS_CRMD 0
#define BS_CRMD_IE 4

#ifndef __ASSEMBLER__
#include <lib/base.h>

struct bs_cpu;

static __always_inline u64 bs_counter(void)
{
	u64 ticks;

	__asm__ volatile("rdtime.d %0, $zero" : "=r"(ticks));
	return ticks;
}

/* Sets the bit as it is in @flags, and returns the CSR as it was. */
static __always_inline unsigned long bs_swap_ie(unsigned long flags)
{
	/* With the mask in $ra, which "r" allows, this would be a csrwr. */
	register unsigned long mask __asm__("$t8") = BS_CRMD_IE;

	__asm__ volatile("csrxchg %0, %1, %2"
			 : "+r"(flags)
			 : "r"(mask), "i"(BS_CRMD)
			 : "memory");
	return flags;
}

static __always_inline unsigned long bs_irq_save(void)
{
	return bs_swap_ie(0) & BS_CRMD_IE;
}

static __always_inline void bs_irq_restore(unsigned long flags)
{
	bs_swap_ie(flags);
}

/* The ABI reserves $r21, so no compiler uses it. */
static __always_inline struct bs_cpu *bs_this_cpu(void)
{
	struct bs_cpu *cpu;

	__asm__ volatile("move %0, $r21" : "=r"(cpu));
	return cpu;
}

static __always_inline void bs_set_this_cpu(struct bs_cpu *cpu)
{
	__asm__ volatile("move $r21, %0" : : "r"(cpu) : "memory");
}

static __always_inline void bs_refetch(void)
{
	__asm__ volatile("ibar 0" ::: "memory");
}

/* cacop needs privilege, and each CPU numbers its caches in its own way. */
static __always_inline void bs_write_back(unsigned long address)
{
}

static __always_inline void bs_finish_write_back(void)
{
	__asm__ volatile("dbar 0" ::: "memory");
}

static __always_inline void bs_context_here(struct bs_context *context)
{
	/* $ra comes first, as it may be one of the outputs. */
	__asm__ volatile(
		"move %3, $ra; pcaddi %0, 0; move %1, $sp; move %2, $fp"
		: "=&r"(context->pc), "=&r"(context->sp), "=&r"(context->fp),
		  "=&r"(context->lr));
}

#endif
#endif
