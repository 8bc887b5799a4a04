/* SPDX-License-Identifier: MIT */
/* Shared by this architecture's own C and assembly. */
#ifndef ASM_CPU_H
#define ASM_CPU_H

/* Memory is mapped one to one, in 512 blocks of 1 GiB. */
#define BLOCK_SHIFT 30
#define NR_BLOCKS 512
#define MAIR_VALUE 0xff00 /* 0: Device-nGnRnE, 1: Normal write-back */
#define BLOCK_DEVICE 0x0060000000000401 /* never executed, accessed, valid */
#define BLOCK_NORMAL 0x705 /* accessed, inner shareable, MAIR 1, valid */

#define TIMER_NAMES "arm,armv8-timer arm,armv7-timer"

#define TRAP_FRAME_SIZE 192 /* x0-x18, x29, x30, ELR, SPSR and padding */
#define FAULT_FRAME_SIZE 272 /* struct fault_frame */
#define SWITCH_FRAME_SIZE 96 /* x19-x30 */

#ifndef __ASSEMBLER__
#include <lib/base.h>

#define read_sysreg(name)                                          \
	({                                                         \
		u64 value_;                                        \
		__asm__ volatile("mrs %0, " #name : "=r"(value_)); \
		value_;                                            \
	})
#define write_sysreg(name, value)                 \
	__asm__ volatile("msr " #name ", %0; isb" \
			 :                        \
			 : "r"((u64)(value))      \
			 : "memory")

static __always_inline void flush_every_tlb(void)
{
	__asm__ volatile("dsb ishst; tlbi vmalle1is; dsb ish; isb" ::
				 : "memory");
}

struct trap_frame {
	u64 x[19], fp, lr, pc, pstate, padding;
};

struct fault_frame {
	unsigned long x[31], sp, pc, pstate;
};

extern u64 page_table[NR_BLOCKS];

extern const char interrupt_probe[];

void secondary_start(void);
void thread_entry(void);
void handle_trap(struct trap_frame *frame);
void handle_fault(const struct fault_frame *frame);
/* For the only CPU, masked: no access then needs the entry while it changes. */
void store_with_mmu_off(u64 *entry, u64 value);
void psci_init(void);

#endif
#endif
