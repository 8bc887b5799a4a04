/* SPDX-License-Identifier: MIT */
/* The encodings that the tracer writes or reads, in the guest and on the host. */
#ifndef ARCH_TRACE_INSN_H
#define ARCH_TRACE_INSN_H

#include <lib/base.h>

enum { ZERO, RA, SP = 3, A0, T0 = 12, FP = 22 };

#define INSN_NOP 0x03400000
#define INSN_ADDI_D 0x02c00000
#define INSN_PCADDU12I 0x1c000000
#define INSN_PCADDU18I 0x1e000000
#define INSN_LD_D 0x28c00000
#define INSN_FLD_D 0x2b800000
#define INSN_JIRL 0x4c000000
#define INSN_B 0x50000000
#define INSN_BL 0x54000000

#define RD(insn) ((insn)&31)
#define RJ(insn) ((insn) >> 5 & 31)
/* Whether @insn has @opcode in its top @bits. */
#define IS(insn, opcode, bits) \
	((insn) >> (32 - (bits)) == (opcode) >> (32 - (bits)))

/* The signed operand of @count bits from bit @low. */
static __always_inline long operand(u32 insn, unsigned int low,
				    unsigned int count)
{
	return (s32)(insn << (32 - low - count)) >> (32 - count);
}

/* What @insn adds to sp, if it is an addi.d. */
static __always_inline long sp_change(u32 insn)
{
	return IS(insn, INSN_ADDI_D, 10) && RD(insn) == SP && RJ(insn) == SP ?
		       operand(insn, 10, 12) :
		       0;
}

/*
 * A site is "pcaddu12i $t0, hi" and then a nop or "jirl $t0, $t0, lo". The first never
 * changes, so a thread that is preempted between the two is right whatever the second
 * becomes. It comes within 4 KiB of one trampoline, and a jirl reaches 128 KiB from
 * there, which takes in all the others.
 */
static __always_inline u32 site_call(u32 first, u64 distance)
{
	distance -= operand(first, 5, 20) * 4096;
	return INSN_JIRL | (distance >> 2 & 0xffff) << 10 | T0 << 5 | T0;
}

#endif
