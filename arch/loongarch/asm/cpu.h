/* SPDX-License-Identifier: MIT */
/* Shared by this architecture's own C and assembly. */
#ifndef ASM_CPU_H
#define ASM_CPU_H

#define CSR_CRMD 0x00
#define CSR_PRMD 0x01
#define CSR_ECFG 0x04
#define CSR_ESTAT 0x05
#define CSR_ERA 0x06
#define CSR_BADV 0x07
#define CSR_EENTRY 0x0c
#define CSR_TLBIDX 0x10
#define CSR_PGDL 0x19
#define CSR_PWCL 0x1c
#define CSR_PWCH 0x1d
#define CSR_STLBPS 0x1e
#define CSR_CPUID 0x20
#define CSR_FAULT_STACK 0x30 /* these four are SAVE0 to SAVE3 */
#define CSR_SCRATCH 0x31
#define CSR_INTERRUPTED_PC 0x32
#define CSR_REFILL_SCRATCH 0x33
#define CSR_TCFG 0x41
#define CSR_TICLR 0x44
#define CSR_TLBRENTRY 0x88
#define CSR_TLBRBADV 0x89
#define CSR_TLBRSAVE 0x8b
#define CSR_TLBRELO0 0x8c
#define CSR_TLBRELO1 0x8d
#define CSR_TLBREHI 0x8e

#define CPUID_MASK 0x1ff
#define ESTAT_CODE_BITS 21, 16

/* Interrupts, as bits of ECFG and ESTAT. */
#define INTERRUPT_DEVICES 0x0004 /* the first of the hardware lines */
#define INTERRUPT_TIMER 0x0800
#define INTERRUPT_IPI 0x1000

#define IOCSR_IPI_STATUS 0x1000
#define IOCSR_IPI_ENABLE 0x1004
#define IOCSR_IPI_CLEAR 0x100c
#define IOCSR_IPI_SEND 0x1040
#define IOCSR_MAIL_SEND 0x1048

#define MAPPED_BITS 39 /* what three levels of tables cover */
#define NULL_GUARD_SIZE 0x10000
#define PTE_HUGE 0x40
/* The LA464's entries of the TLB that take pages of any size. */
#define MTLB_START 2048
#define MTLB_END (MTLB_START + 64)

#define TRAP_FRAME_SIZE 176 /* struct trap_frame */
#define FAULT_FRAME_SIZE 256 /* the pc, and $r1-$r31 */
#define SWITCH_FRAME_SIZE 96 /* $fp, $s0-$s8, padding and $ra */

#ifndef __ASSEMBLER__
#include <lib/base.h>

#define csr_read(number)                                                       \
	({                                                                     \
		unsigned long value_;                                          \
		__asm__ volatile("csrrd %0, %1" : "=r"(value_) : "i"(number)); \
		value_;                                                        \
	})
#define csr_write(number, value)                \
	do {                                    \
		unsigned long value_ = (value); \
		__asm__ volatile("csrwr %0, %1" \
				 : "+r"(value_) \
				 : "i"(number)  \
				 : "memory");   \
	} while (0)

static __always_inline u32 iocsr_read(unsigned long address)
{
	u32 value;

	__asm__ volatile("iocsrrd.w %0, %1"
			 : "=r"(value)
			 : "r"(address)
			 : "memory");
	return value;
}

static __always_inline void iocsr_write(unsigned long address, u32 value)
{
	__asm__ volatile("iocsrwr.w %0, %1"
			 :
			 : "r"(value), "r"(address)
			 : "memory");
}

/* On the virt machine it ends once an interrupt in ECFG is pending, even while masked. */
#define idle() __asm__ volatile("idle 0" ::: "memory")
/* Orders memory and device accesses alike. */
#define full_barrier() __asm__ volatile("dbar 0" ::: "memory")

struct trap_frame {
	unsigned long padding, pc, mode, ra, fp, t[9], a[8];
};

/* Tells secondary_start which CPU is wanted. That clears the second when it comes. */
extern unsigned long starting_id;
extern struct cpu *starting_cpu;

extern const char interrupt_probe[];

void secondary_start(void);
void thread_entry(void);
void tlb_refill(void);
void handle_trap(struct trap_frame *frame);
void handle_fault(const unsigned long *r);
void mmu_enable(void);
void pic_init(void);
void pic_handle_irq(void);

#endif
#endif
