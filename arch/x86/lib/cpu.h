/* SPDX-License-Identifier: MIT */
/* The instructions that C has no words for. */
#ifndef ARCH_LIB_CPU_H
#define ARCH_LIB_CPU_H

#define BS_CACHE_LINE 64

#ifndef __ASSEMBLER__
#include <lib/base.h>

struct bs_cpu;

#define BS_MSR_GS_BASE 0xc0000101

static __always_inline u64 bs_counter(void)
{
	u32 low, high;

	/* Without the lfence, the read may be made ahead of earlier loads. */
	__asm__ volatile("lfence; rdtsc" : "=a"(low), "=d"(high));
	return (u64)high << 32 | low;
}

static __always_inline unsigned long bs_irq_save(void)
{
	unsigned long flags;

	__asm__ volatile("pushfq; cli; pop %0" : "=r"(flags) : : "memory");
	return flags;
}

static __always_inline void bs_irq_restore(unsigned long flags)
{
	__asm__ volatile("push %0; popfq" : : "r"(flags) : "memory", "cc");
}

static __always_inline struct bs_cpu *bs_this_cpu(void)
{
	struct bs_cpu *cpu;

	__asm__ volatile("mov %%gs:0, %0" : "=r"(cpu));
	return cpu;
}

static __always_inline void bs_set_this_cpu(struct bs_cpu *cpu)
{
	u64 base = (unsigned long)cpu;

	/* Reading the base back is slow, so its first word repeats it. */
	*(struct bs_cpu **)cpu = cpu;
	__asm__ volatile("wrmsr"
			 :
			 : "c"(BS_MSR_GS_BASE), "a"((u32)base),
			   "d"((u32)(base >> 32))
			 : "memory");
}

/* Cross-modified code needs a serializing instruction. Every CPU has this. */
static __always_inline void bs_refetch(void)
{
	u32 leaf = 0;

	__asm__ volatile("cpuid"
			 : "+a"(leaf)
			 :
			 : "rbx", "rcx", "rdx", "memory");
}

static __always_inline void bs_write_back(unsigned long address)
{
	__asm__ volatile("clflush (%0)" : : "r"(address) : "memory");
}

static __always_inline void bs_finish_write_back(void)
{
	__asm__ volatile("mfence" ::: "memory");
}

static __always_inline void bs_context_here(struct bs_context *context)
{
	__asm__ volatile("0: lea 0b(%%rip), %0; mov %%rsp, %1; mov %%rbp, %2"
			 : "=&r"(context->pc), "=&r"(context->sp),
			   "=&r"(context->fp));
	context->lr = 0;
}

#endif
#endif
