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
#define INSN_STPTR_W 0x25000000
#define INSN_STPTR_D 0x27000000
#define INSN_ST 0x29000000 /* of any size */
#define INSN_FLOAT 0x01000000 /* arithmetic and moves */
#define INSN_FLOAT_ACCESS 0x2b000000
#define INSN_BRANCH 0x40000000 /* of any kind */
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

/* How many bytes of its rd @insn stores, and where from its rj; or 0. */
static __always_inline unsigned int store(u32 insn, long *offset)
{
	if (IS(insn, INSN_ST, 8)) {
		*offset = operand(insn, 10, 12);
		return 1U << (insn >> 22 & 3);
	}
	*offset = 4 * operand(insn, 10, 14);
	return IS(insn, INSN_STPTR_D, 8) ? 8 : 4 * IS(insn, INSN_STPTR_W, 8);
}

static __always_inline bool sets_fp(u32 insn)
{
	return IS(insn, INSN_ADDI_D, 10) && RD(insn) == FP && RJ(insn) == SP;
}

/* How many instructions away a branch other than jirl goes. */
static __always_inline long branch_words(u32 insn)
{
	/* By opcode: beqz, bnez and bceqz; b and bl; those that compare two registers. */
	unsigned int high_bits = insn < INSN_JIRL    ? 5 :
				 IS(insn, INSN_B, 5) ? 10 :
						       0;

	return high_bits ? operand(insn, 0, high_bits) * 65536 +
				   (insn >> 10 & 0xffff) :
			   operand(insn, 10, 16);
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
