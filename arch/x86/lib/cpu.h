/* SPDX-License-Identifier: MIT */
/* The instructions that C has no words for. */
#ifndef ARCH_LIB_CPU_H
#define ARCH_LIB_CPU_H

#define BS_CACHE_LINE 64

#ifndef __ASSEMBLER__
#include <lib/base.h>

struct bs_cpu;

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

	__asm__ volatile("pushf; cli; pop %0" : "=r"(flags) : : "memory");
	return flags;
}

static __always_inline void bs_irq_restore(unsigned long flags)
{
	__asm__ volatile("push %0; popf" : : "r"(flags) : "memory", "cc");
}

static __always_inline struct bs_cpu *bs_this_cpu(void)
{
	struct bs_cpu *cpu;

	/* Its second word points at itself. */
	__asm__ volatile("mov %%gs:%c1, %0" : "=r"(cpu) : "i"(sizeof(long)));
	return cpu;
}

#ifdef __x86_64__
#define BS_MSR_GS_BASE 0xc0000101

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

static __always_inline void bs_context_here(struct bs_context *context)
{
	__asm__ volatile("0: lea 0b(%%rip), %0; mov %%rsp, %1; mov %%rbp, %2"
			 : "=&r"(context->pc), "=&r"(context->sp),
			   "=&r"(context->fp));
	context->lr = 0;
}
#else
/* %gs has to select a writable entry of the GDT, which is this CPU's alone. */
static __always_inline void bs_set_this_cpu(struct bs_cpu *cpu)
{
	unsigned long base = (unsigned long)cpu;
	struct {
		u16 limit;
		u32 (*entries)[2];
	} __packed gdt;
	u16 selector;
	u32 *entry;

	*(struct bs_cpu **)cpu = cpu;
	__asm__ volatile("sgdt %0; mov %%gs, %1" : "=m"(gdt), "=r"(selector));
	/* Writable data of 4 GiB, at privilege 0. */
	entry = gdt.entries[selector / 8];
	entry[0] = base << 16 | 0xffff;
	entry[1] = (base & 0xff000000) | 0x00cf9300 | (base >> 16 & 0xff);
	__asm__ volatile("mov %0, %%gs" : : "r"(selector) : "memory");
}

static __always_inline void bs_context_here(struct bs_context *context)
{
	__asm__ volatile("call 0f; 0: pop %0; mov %%esp, %1; mov %%ebp, %2"
			 : "=&r"(context->pc), "=&r"(context->sp),
			   "=&r"(context->fp));
	context->lr = 0;
}
#endif

/* Cross-modified code needs a serializing instruction. Every CPU has this. */
static __always_inline void bs_refetch(void)
{
	u32 leaf = 0;

	__asm__ volatile("cpuid"
			 : "+a"(leaf)
			 :
			 : "ebx", "ecx", "edx", "memory");
}

static __always_inline void bs_write_back(unsigned long address)
{
	__asm__ volatile("clflush (%0)" : : "r"(address) : "memory");
}

static __always_inline void bs_finish_write_back(void)
{
	__asm__ volatile("mfence" ::: "memory");
}

#endif
#endif
