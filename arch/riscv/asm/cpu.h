/* SPDX-License-Identifier: MIT */
/* Shared by this architecture's own C and assembly. */
#ifndef ASM_CPU_H
#define ASM_CPU_H

/* Interrupts, as scause numbers them and as bits of sie and sip. */
#define INTERRUPT_SOFTWARE 1
#define INTERRUPT_TIMER 5
#define INTERRUPT_EXTERNAL 9

#define TRAP_FRAME_SIZE 160 /* struct trap_frame */
#define FAULT_FRAME_SIZE 272 /* the pc, x1-x31, and two words: see entry.S */
#define SWITCH_FRAME_SIZE 112 /* s0-s11, padding and ra */

#ifndef __ASSEMBLER__
#include <lib/base.h>

#define csr_read(name)                                              \
	({                                                          \
		unsigned long value_;                               \
		__asm__ volatile("csrr %0, " #name : "=r"(value_)); \
		value_;                                             \
	})
#define csr_change(insn, name, value) \
	__asm__ volatile(insn " " #name ", %0" : : "rK"(value) : "memory")
#define csr_write(name, value) csr_change("csrw", name, value)
#define csr_set(name, bits) csr_change("csrs", name, bits)
#define csr_clear(name, bits) csr_change("csrc", name, bits)

/* Ends once an interrupt in sie is pending, even while sstatus masks it. */
#define wfi() __asm__ volatile("wfi" ::: "memory")
/* Orders memory, device and CSR accesses alike. */
#define full_fence() __asm__ volatile("fence iorw, iorw" ::: "memory")

struct trap_frame {
	unsigned long padding, pc, status, ra, fp, t[7], a[8];
};

/* Tells secondary_start which hart is wanted, and as which CPU. */
extern unsigned long starting_hart;
extern struct cpu *starting_cpu;

extern const char interrupt_probe[];

void secondary_start(void);
void thread_entry(void);
void handle_trap(struct trap_frame *frame);
void handle_fault(const unsigned long *x);
void mmu_init(void);
void mmu_enable(void);
void sbi_init(void);
void plic_init(unsigned long boot_hart);
void plic_handle_irq(void);
void timer_init_cpu(void);

#endif
#endif
