/* SPDX-License-Identifier: MIT */
/* The e500mc, a Book E core. Shared by this architecture's own C and assembly. */
#ifndef ASM_CPU_H
#define ASM_CPU_H

#define MSR_ME 0x1000 /* machine checks enabled */
#define MSR_IS 0x20 /* instructions are in address space 1 */
#define MSR_DS 0x10 /* and so are data */
#define MSR_KERNEL (MSR_ME | MSR_IS | MSR_DS)

#define SPR_DEC 22
#define SPR_DEAR 61
#define SPR_ESR 62
#define SPR_IVPR 63
#define SPR_SPRG(n) (272 + (n))
#define SPR_PIR 286
#define SPR_TSR 336
#define SPR_TCR 340
#define SPR_IVOR(vector) (400 + (vector))
#define SPR_MCSRR0 570
#define SPR_MCSRR1 571
#define SPR_MAS(n) (624 + (n))
#define SPR_MAS7 944

/* What an interrupt keeps until it has a frame. A miss in the TLB has the other SPRGs. */
#define KEPT_R11 SPR_SPRG(0)
#define KEPT_PC SPR_SPRG(1)
#define KEPT_MSR SPR_SPRG(2)

#define VECTOR_MACHINE_CHECK 1
#define VECTOR_DATA 2
#define VECTOR_INSTRUCTION 3
#define VECTOR_EXTERNAL 4
#define VECTOR_ALIGNMENT 5
#define VECTOR_PROGRAM 6
#define VECTOR_FLOAT 7
#define VECTOR_SYSTEM_CALL 8
#define VECTOR_DECREMENTER 10
#define VECTOR_DATA_MISS 13
#define VECTOR_INSTRUCTION_MISS 14

/* The map, which mmu.c describes. */
#define MAP_ROOTS 16
#define MAP_ROOT_SHIFT 28
#define MAP_MEMORY 0
#define MAP_SPLIT 1
#define MAP_NOTHING 2
#define MAP_DEVICES 3

/* Every frame opens with the back chain, and a word that its callee fills. */
#define FRAME_LR 4
#define FRAME_HEADER 16

/* Past the header, these hold cr and r14-r31, struct trap_frame, and struct fault_frame. */
#define SWITCH_FRAME_SIZE (FRAME_HEADER + 20 * 4)
#define TRAP_FRAME_SIZE (FRAME_HEADER + 20 * 4)
#define FAULT_FRAME_SIZE (FRAME_HEADER + 40 * 4)

#ifndef __ASSEMBLER__
#include <lib/base.h>

#define read_spr(number)                                                       \
	({                                                                     \
		unsigned long value_;                                          \
		__asm__ volatile("mfspr %0, %1" : "=r"(value_) : "i"(number)); \
		value_;                                                        \
	})
#define write_spr(number, value) \
	__asm__ volatile("mtspr %0, %1" : : "i"(number), "r"(value) : "memory")

/* Where QEMU has the SoC's registers, for what has to work without a device tree. */
#define SOC_PHYSICAL 0xfe0000000ULL
#define SOC 0xf0000000UL

struct special_registers {
	unsigned long lr, ctr, xer, cr, pc, msr;
};

struct trap_frame {
	unsigned long r[13], r31;
	struct special_registers special;
};

struct fault_frame {
	unsigned long r[32];
	struct special_registers special;
	unsigned long address, syndrome;
};

extern u8 map_nodes[], map_windows[MAP_ROOTS];
extern const char interrupt_probe[], interrupt_has_frame[];

void secondary_start(void);
void thread_entry(void);
void wait_for_interrupt(void);
/* Called masked: sleeps until an interrupt is pending, and leaves it so. */
void wait_masked(void);
void handle_trap(struct trap_frame *frame);
void handle_fault(struct fault_frame *frame, unsigned int vector);

void mmu_early_init(void);
void mmu_init(void);
u64 mmu_physical(unsigned long address);
void power_init(void);

void mpic_init(void);
void mpic_handle_irq(void);
/* Whether this CPU's interrupts are to be held back. Returns whether they were. */
bool mpic_hold(bool hold);

/* Sets the bit in QEMU's pvpanic device that reports a failure, if there is one. */
void pci_report_failure(void);

#endif
#endif
