/* SPDX-License-Identifier: MIT */
/* The instructions that C has no words for. */
#ifndef ARCH_LIB_CPU_H
#define ARCH_LIB_CPU_H

#define BS_CACHE_LINE 32 /* the smallest that there can be */

/* "mtmsrd RS, 1" takes only EE and RI from RS. This clears EE and keeps RI. */
#define BS_MSR_MASKED 2

/*
 * ELFv1 has a descriptor for each function, and a longer header to a frame: any callee
 * may keep eight arguments there.
 */
#if _CALL_ELF == 1
#define BS_HAS_DESCRIPTORS 1
#define BS_FRAME_PADDING 80
#define BS_FRAME_HEADER (32 + BS_FRAME_PADDING)
#else
#define BS_FRAME_HEADER 32
#endif

#ifndef __ASSEMBLER__
#include <arch/common/powerpc/cache.h>

struct bs_cpu;

static __always_inline u64 bs_counter(void)
{
	u64 ticks;

	__asm__ volatile("mftb %0" : "=r"(ticks));
	return ticks;
}

static __always_inline void bs_irq_restore(unsigned long flags)
{
	__asm__ volatile("mtmsrd %0, 1" : : "r"(flags) : "memory");
}

/* The program and its modules have one. */
static __always_inline unsigned long bs_toc(void)
{
	unsigned long toc;

	__asm__("mr %0, 2" : "=r"(toc));
	return toc;
}

static __always_inline unsigned long bs_irq_save(void)
{
	unsigned long flags;

	__asm__ volatile("mfmsr %0" : "=r"(flags));
	bs_irq_restore(BS_MSR_MASKED);
	return flags;
}

/* The ABI keeps r13 for a thread pointer, so the compiler leaves it alone. */
static __always_inline struct bs_cpu *bs_this_cpu(void)
{
	struct bs_cpu *cpu;

	__asm__ volatile("mr %0, 13" : "=r"(cpu));
	return cpu;
}

static __always_inline void bs_set_this_cpu(struct bs_cpu *cpu)
{
	__asm__ volatile("mr 13, %0" : : "r"(cpu) : "memory");
}

/* The pc comes by way of the TOC, as a branch would overwrite LR. */
static __always_inline void bs_context_here(struct bs_context *context)
{
	__asm__ volatile("1: addis %0, 2, 1b@toc@ha; addi %0, %0, 1b@toc@l;"
			 "mr %1, 1; mr %2, 31; mflr %3"
			 : "=&b"(context->pc), "=&r"(context->sp),
			   "=&r"(context->fp), "=&r"(context->lr));
}

#endif
#endif
