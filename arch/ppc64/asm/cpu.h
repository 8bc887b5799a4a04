/* SPDX-License-Identifier: MIT */
/* Shared by this architecture's own C and assembly. */
#ifndef ASM_CPU_H
#define ASM_CPU_H

#include <lib/cpu.h>

#define MSR_SF_SHIFT 63 /* 64-bit mode */
#define MSR_EE 0x8000 /* interrupts enabled */
#define MSR_ME 0x1000 /* machine checks enabled */
#define MSR_IR 0x20 /* instruction addresses are translated */
#define MSR_DR 0x10 /* data addresses are translated */
#define MSR_RI 0x2 /* an interrupt now could be returned from */

#define VECTOR_EXTERNAL 0x500
#define VECTOR_DECREMENTER 0x900
#define VECTORS_SIZE 0x1000

/* This much from address 0 stays unmapped, and holds only the vectors. */
#define NULL_GUARD_SIZE 0x10000

/* Every frame opens with the back chain, and slots that its callee fills. */
#define FRAME_CR 8
#define FRAME_LR 16
#define FRAME_HEADER BS_FRAME_HEADER
/* A function may keep this much below r1. */
#define RED_ZONE 288

/* Past the header, these hold r14-r31, and struct trap_frame. */
#define SWITCH_FRAME_SIZE (FRAME_HEADER + 18 * 8)
#define TRAP_FRAME_SIZE (FRAME_HEADER + 20 * 8 + RED_ZONE)
#define FAULT_FRAME_SIZE (FRAME_HEADER + 38 * 8)

#ifndef __ASSEMBLER__
#include <lib/base.h>

#define read_register(name)                                        \
	({                                                         \
		u64 value_;                                        \
		__asm__ volatile("mf" #name " %0" : "=r"(value_)); \
		value_;                                            \
	})

struct trap_frame {
	u64 r[13], r31, lr, ctr, xer, cr, pc, msr;
};

struct fault_frame {
	unsigned long r[32], lr, ctr, xer, cr, pc, msr;
};

/* Sets bits in the MSR. The mapping is one to one, so any mode can go on. */
static __always_inline void msr_set(u64 bits)
{
	__asm__ volatile("mtmsrd %0; isync"
			 :
			 : "r"(read_register(msr) | bits)
			 : "memory");
}

extern const char vectors[VECTORS_SIZE];

void secondary_start(void);
void thread_entry(void);
void handle_trap(struct trap_frame *frame, unsigned int vector);
void handle_fault(const struct fault_frame *frame, unsigned int vector);
void traps_init(void);
void irq_note_trap(unsigned int vector, u64 msr);
void mmu_init(void);
void mmu_enable(void);

#endif
#endif
