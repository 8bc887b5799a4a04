/* SPDX-License-Identifier: MIT */
/* Shared by this architecture's own C and assembly, and by arch/common/arm. */
#ifndef ASM_CPU_H
#define ASM_CPU_H

/* Memory is mapped one to one, in 4 blocks of 1 GiB, by the long descriptors. */
#define BLOCK_SHIFT 30
#define NR_BLOCKS 4
#define MAIR_VALUE 0xff00 /* 0: strongly ordered, 1: normal write-back */
#define BLOCK_DEVICE 0x0060000000000401 /* never executed, accessed, valid */
#define BLOCK_NORMAL 0x705 /* accessed, inner shareable, MAIR 1, valid */

#define TIMER_NAMES "arm,armv7-timer arm,armv8-timer"

/* The kernel runs in supervisor mode. System mode's stack is the fault stack. */
#define MODE_MASK 0x1f
#define MODE_IRQ 0x12
#define MODE_SVC 0x13
#define MODE_HYP 0x1a
#define MODE_SYSTEM 0x1f
#define PSR_THUMB 0x20
#define PSR_MASKED 0x1c0

#define SWITCH_FRAME_SIZE 40 /* r4-r12 and lr */

#ifndef __ASSEMBLER__
#include <lib/base.h>

/* Coprocessor 15's registers, under the names that they have in 64-bit code. */
#define READ_cntfrq_el0 "mrc p15, 0, %0, c14, c0, 0"
#define READ_dfar "mrc p15, 0, %0, c6, c0, 0"
#define READ_dfsr "mrc p15, 0, %0, c5, c0, 0"
#define READ_icc_iar1_el1 "mrc p15, 0, %0, c12, c12, 0"
#define READ_icc_sre_el1 "mrc p15, 0, %0, c12, c12, 5"
#define READ_ifar "mrc p15, 0, %0, c6, c0, 2"
#define READ_ifsr "mrc p15, 0, %0, c5, c0, 1"
#define READ_mpidr_el1 "mrc p15, 0, %0, c0, c0, 5"
#define WRITE_cntv_ctl_el0 "mcr p15, 0, %Q0, c14, c3, 1"
#define WRITE_cntv_cval_el0 "mcrr p15, 3, %Q0, %R0, c14"
#define WRITE_icc_ctlr_el1 "mcr p15, 0, %Q0, c12, c12, 4"
#define WRITE_icc_eoir1_el1 "mcr p15, 0, %Q0, c12, c12, 1"
#define WRITE_icc_igrpen1_el1 "mcr p15, 0, %Q0, c12, c12, 7"
#define WRITE_icc_pmr_el1 "mcr p15, 0, %Q0, c4, c6, 0"
#define WRITE_icc_sgi1r_el1 "mcrr p15, 0, %Q0, %R0, c12"
#define WRITE_icc_sre_el1 "mcr p15, 0, %Q0, c12, c12, 5"

#define read_sysreg(name)                                     \
	({                                                    \
		u32 value_;                                   \
		__asm__ volatile(READ_##name : "=r"(value_)); \
		value_;                                       \
	})
#define write_sysreg(name, value) \
	__asm__ volatile(WRITE_##name "; isb" : : "r"((u64)(value)) : "memory")

/* TLBIALLIS, and BPIALLIS */
static __always_inline void flush_every_tlb(void)
{
	__asm__ volatile("dsb ishst; mcr p15, 0, r0, c8, c3, 0\n"
			 "mcr p15, 0, r0, c7, c1, 6; dsb ish; isb" ::
				 : "memory");
}

struct trap_frame {
	unsigned long r[5], r7, r11, ip, lr, pc, psr;
};

/* By its number, which is its place among the vectors. */
enum vector { VECTOR_UNDEFINED = 1, VECTOR_SVC, VECTOR_PREFETCH, VECTOR_DATA };

struct fault_frame {
	unsigned long r[13], sp, lr, pc, psr;
};

extern u64 page_table[NR_BLOCKS];

extern const char interrupt_probe[];

void secondary_start(void);
void thread_entry(void);
void handle_trap(struct trap_frame *frame);
/* Of @frame, sp and lr are still system mode's, and pc is past the place. */
void handle_fault(struct fault_frame *frame, enum vector vector);
/* For the only CPU, masked: no access then needs the entry while it changes. */
void store_with_mmu_off(u64 *entry, u64 value);
void psci_init(void);

#endif
#endif
