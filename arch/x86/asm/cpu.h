/* SPDX-License-Identifier: MIT */
/* Shared by this architecture's own C and assembly. */
#ifndef ASM_CPU_H
#define ASM_CPU_H

/*
 * Memory is mapped one to one: by 4 KiB pages up to 2 MiB, so that page 0 can
 * be left out, by 2 MiB pages up to 4 GiB, and on x86-64 by 1 GiB pages up to
 * 512 GiB. With PAE, i386's tables are the same.
 */
#define NR_ENTRIES 512
#define NR_DIRECTORIES 4
#define LARGE_PAGE_SIZE 0x200000
#define PAGE_WRITABLE 0x63 /* present, and already accessed and dirty */
#define PAGE_TABLE 0x23 /* the same, for an entry that leads to a table */
#define PAGE_UNCACHED 0x18
#define PAGE_LARGE 0x80

#define SELECTOR_CODE32 0x08
#define SELECTOR_CODE64 0x10 /* on x86-64 */
#define SELECTOR_THIS_CPU 0x10 /* on i386, for %gs */
#define SELECTOR_DATA 0x18
#define SELECTOR_TSS 0x20

#define NR_EXCEPTIONS 32
#define VECTOR_DOUBLE_FAULT 8
#define VECTOR_PAGE_FAULT 14
/* The CPU pushes an error code for exceptions 8, 10-14, 17, 21, 29 and 30. */
#define HAS_ERROR_CODE 0x60227d00
/* Interrupts all fit in one word of the local APIC's in-service register. */
#define VECTOR_FIRST_PIN 32
#define VECTOR_TIMER 61
#define VECTOR_IPI 62
#define VECTOR_SPURIOUS 63 /* older APICs force its low four bits on */
#define NR_VECTORS 64

#define NR_APIC_IDS 255 /* 255 itself means all */

#ifdef __x86_64__
#define MACHINE_NAME "x86-64 PC"
#define EXCEPTION_STUB_SIZE 16
#define SWITCH_FRAME_SIZE 56 /* six registers and the return address */
#else
#define MACHINE_NAME "i386 PC"
#define SWITCH_FRAME_SIZE 20 /* four registers and the return address */
#endif

#ifndef __ASSEMBLER__
#include <lib/base.h>

struct cpu;
struct fault;

struct cpuid {
	u32 eax, ebx, ecx, edx;
};

static __always_inline struct cpuid cpuid(u32 leaf)
{
	struct cpuid r;

	__asm__ volatile("cpuid"
			 : "=a"(r.eax), "=b"(r.ebx), "=c"(r.ecx), "=d"(r.edx)
			 : "a"(leaf), "c"(0));
	return r;
}

/* The descriptor of a task state segment that is not busy, below 4 GiB. */
static __always_inline u64 describe_tss(const void *tss, size_t size)
{
	u64 base = (unsigned long)tss;

	return (size - 1) | (base & 0xffffff) << 16 | 0x89ULL << 40 |
	       base >> 24 << 56;
}

/* What the firmware has at @address, which is_mapped(). */
static __always_inline const void *firmware_data(u64 address)
{
	return (const void *)(unsigned long)address;
}

/* head.S */
extern u64 gdt[];
extern u64 small_pages[NR_ENTRIES], huge_pages[NR_ENTRIES];
extern u64 large_pages[NR_DIRECTORIES * NR_ENTRIES];
extern const char real_mode_start[], real_mode_end[];

/* entry.S */
extern const char interrupt_entry[], thread_entry[];

/* traps.c */
void trap_init(void);

/* faults.c */
void __noreturn report_fault(struct fault *fault, unsigned long vector,
			     unsigned long error);

/* paging.c */
u64 mappable_end(void);
void paging_init(void);
/* Whether firmware's pointer to @size bytes can be followed. */
bool is_mapped(u64 address, u64 size);

/* tsc.c */
u64 tsc_frequency(void);
/* Of the 32-bit counter at @address, which is running down. */
u64 countdown_frequency(unsigned long address);

/* irq.c */
void apic_send(unsigned long apic_id, u32 command);

/* smp.c */
extern struct cpu *starting_cpus[NR_APIC_IDS];

#endif
#endif
