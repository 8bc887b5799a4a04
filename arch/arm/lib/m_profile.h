/* SPDX-License-Identifier: MIT */
/* cpu.h's part for ARMv7-M, where the CPU's state is mapped in memory. */
#ifndef ARCH_LIB_M_PROFILE_H
#define ARCH_LIB_M_PROFILE_H

#ifndef __ASSEMBLER__
#include <lib/base.h>

#define BS_SYSTEM(offset) (*(volatile u32 *)(0xe0000000 + (offset)))
#define BS_DWT_CYCCNT BS_SYSTEM(0x1004)
#define BS_CCR BS_SYSTEM(0xed14)
#define BS_ICIMVAU BS_SYSTEM(0xef58)
#define BS_DCCMVAC BS_SYSTEM(0xef68)
#define BS_CCR_DATA_CACHE BIT(16)
#define BS_CCR_CODE_CACHE BIT(17)

struct bs_cpu;

/* There is no register to lend, and so no second CPU to tell apart by it. */
extern struct bs_cpu *bs_lent_cpu;

/* Optional, off at reset, and 32 bits wide: a port does better with bs_port_clock(). */
static __always_inline u64 bs_counter(void)
{
	return BS_DWT_CYCCNT;
}

static __always_inline bool bs_in_handler(void)
{
	unsigned long exception;

	__asm__ volatile("mrs %0, ipsr" : "=r"(exception));
	return exception;
}

/* Without privilege, this and the next do nothing. */
static __always_inline unsigned long bs_irq_save(void)
{
	unsigned long flags;

	__asm__ volatile("mrs %0, primask; cpsid i" : "=r"(flags) : : "memory");
	return flags;
}

static __always_inline void bs_irq_restore(unsigned long flags)
{
	__asm__ volatile("msr primask, %0" : : "r"(flags) : "memory");
}

/* Between those two. The mask reads as 0 without privilege. */
static __always_inline bool bs_may_clean_caches(unsigned long flags)
{
	return bs_irq_save();
}

static __always_inline struct bs_cpu *bs_this_cpu(void)
{
	return READ_ONCE(bs_lent_cpu);
}

static __always_inline void bs_set_this_cpu(struct bs_cpu *cpu)
{
	barrier();
	WRITE_ONCE(bs_lent_cpu, cpu);
	barrier();
}

static __always_inline void bs_write_back(unsigned long address)
{
	__asm__ volatile("dsb" ::: "memory");
	if (BS_CCR & BS_CCR_DATA_CACHE)
		BS_DCCMVAC = address;
}

static __always_inline void bs_publish_code(unsigned long address)
{
	bs_write_back(address);
	__asm__ volatile("dsb" ::: "memory");
	if (BS_CCR & BS_CCR_CODE_CACHE)
		BS_ICIMVAU = address;
	__asm__ volatile("dsb" ::: "memory");
}

#endif
#endif
