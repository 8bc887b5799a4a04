/* SPDX-License-Identifier: MIT */
/* The instructions that C has no words for. Classic and Book E cores have them all. */
#ifndef ARCH_LIB_CPU_H
#define ARCH_LIB_CPU_H

#define BS_CACHE_LINE 16 /* the smallest that there is */
#define BS_MSR_EE 0x8000 /* interrupts enabled */

/* The time base's halves. The 8xx has only mftb, which the e500 lacks. */
#ifdef BS_PPC32_MFTB
#define BS_READ_TIME(reg, number) mftb reg, number
#else
#define BS_READ_TIME(reg, number) mfspr reg, number
#endif
#define BS_TIME_LOW 268
#define BS_TIME_HIGH 269

#ifndef __ASSEMBLER__
#include <arch/common/powerpc/cache.h>

#define BS_QUOTED(...) #__VA_ARGS__
#define BS_EXPANDED(...) BS_QUOTED(__VA_ARGS__)
/* clang-format off */
#define bs_counter_half(number) ({					\
	u32 half_;							\
									\
	__asm__ volatile(BS_EXPANDED(BS_READ_TIME(%0, number)) : "=r"(half_)); \
	half_;								\
})
/* clang-format on */

struct bs_cpu;

static __always_inline u64 bs_counter(void)
{
	u32 high, low;

	do {
		high = bs_counter_half(BS_TIME_HIGH);
		low = bs_counter_half(BS_TIME_LOW);
	} while (unlikely(high != bs_counter_half(BS_TIME_HIGH)));
	return (u64)high << 32 | low;
}

static __always_inline void bs_irq_restore(unsigned long flags)
{
	__asm__ volatile("mtmsr %0" : : "r"(flags) : "memory");
}

static __always_inline unsigned long bs_irq_save(void)
{
	unsigned long flags;

	__asm__ volatile("mfmsr %0" : "=r"(flags));
	bs_irq_restore(flags & ~BS_MSR_EE);
	return flags;
}

/* The ABI keeps r2 for the system, so the compiler leaves it alone. */
static __always_inline struct bs_cpu *bs_this_cpu(void)
{
	struct bs_cpu *cpu;

	__asm__ volatile("mr %0, 2" : "=r"(cpu));
	return cpu;
}

static __always_inline void bs_set_this_cpu(struct bs_cpu *cpu)
{
	__asm__ volatile("mr 2, %0" : : "r"(cpu) : "memory");
}

/* Only a branch can tell the pc, and LR is put back after it. */
static __always_inline void bs_context_here(struct bs_context *context)
{
	__asm__ volatile("mflr %3; bcl 20, 31, 1f; 1: mflr %0; mtlr %3;"
			 "mr %1, 1; mr %2, 31"
			 : "=&r"(context->pc), "=&r"(context->sp),
			   "=&r"(context->fp), "=&r"(context->lr));
}

#endif
#endif
