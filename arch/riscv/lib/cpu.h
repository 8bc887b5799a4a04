/* SPDX-License-Identifier: MIT */
/* The instructions that C has no words for. */
#ifndef ARCH_LIB_CPU_H
#define ARCH_LIB_CPU_H

#define BS_CACHE_LINE 4096

/* The status CSR's number, and its bit that enables interrupts. */
#ifdef BS_RISCV_M_MODE
#define BS_STATUS 0x300 /* mstatus */
#define BS_STATUS_IE 8
#else
#define BS_STATUS 0x100 /* sstatus */
#define BS_STATUS_IE 2
#endif

/* time. Where that traps in M-mode, as on some harts, make it 0xb00, mcycle. */
#ifndef BS_COUNTER
#define BS_COUNTER 0xc01
#endif
#define BS_COUNTER_HIGH (BS_COUNTER + 0x80) /* on rv32 */

#ifndef __ASSEMBLER__
#include <lib/base.h>

struct bs_cpu;

static __always_inline u64 bs_counter(void)
{
#if __riscv_xlen == 32
	u32 high, low, again;

	__asm__ volatile(
		"1: csrr %0, %4; csrr %1, %3; csrr %2, %4; bne %0, %2, 1b"
		: "=r"(high), "=r"(low), "=r"(again)
		: "i"(BS_COUNTER), "i"(BS_COUNTER_HIGH));
	return (u64)high << 32 | low;
#else
	u64 ticks;

	__asm__ volatile("csrr %0, %1" : "=r"(ticks) : "i"(BS_COUNTER));
	return ticks;
#endif
}

static __always_inline unsigned long bs_irq_save(void)
{
	unsigned long flags;

	__asm__ volatile("csrrci %0, %1, %2"
			 : "=r"(flags)
			 : "i"(BS_STATUS), "i"(BS_STATUS_IE)
			 : "memory");
	return flags & BS_STATUS_IE;
}

/* Called masked, as bs_irq_save() left it. */
static __always_inline void bs_irq_restore(unsigned long flags)
{
	__asm__ volatile("csrs %0, %1"
			 :
			 : "i"(BS_STATUS), "r"(flags)
			 : "memory");
}

static __always_inline struct bs_cpu *bs_this_cpu(void)
{
	struct bs_cpu *cpu;

	__asm__ volatile("mv %0, tp" : "=r"(cpu));
	return cpu;
}

static __always_inline void bs_set_this_cpu(struct bs_cpu *cpu)
{
	__asm__ volatile("mv tp, %0" : : "r"(cpu) : "memory");
}

static __always_inline void bs_refetch(void)
{
	__asm__ volatile("fence.i" ::: "memory");
}

/* The base instruction set has no way to, and Zicbom may be absent or denied. */
static __always_inline void bs_write_back(unsigned long address)
{
}

static __always_inline void bs_finish_write_back(void)
{
	__asm__ volatile("fence" ::: "memory");
}

static __always_inline void bs_context_here(struct bs_context *context)
{
	__asm__ volatile("auipc %0, 0; mv %1, sp; mv %2, s0; mv %3, ra"
			 : "=&r"(context->pc), "=&r"(context->sp),
			   "=&r"(context->fp), "=&r"(context->lr));
}

#endif
#endif
