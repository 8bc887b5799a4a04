// SPDX-License-Identifier: MIT
/* Reads LoongArch's instructions, for the host's tools. */
#include <tools/lib/prologue.h>

#include "../trace/prologue.c" /* NOLINT(bugprone-suspicious-include) */

#ifndef EM_LOONGARCH
#define EM_LOONGARCH 258
#endif

static size_t call(const u8 *at, s64 *distance)
{
	u32 first = word_at(at), second = word_at(at + 4);

	if (IS(first, INSN_BL, 6)) {
		*distance = 4 * branch_words(first);
		return 4;
	}
	/* The medium code model's. */
	*distance = operand(first, 5, 20) * (1 << 18) +
		    4 * operand(second, 10, 16);
	return IS(first, INSN_PCADDU18I, 7) && IS(second, INSN_JIRL, 6) &&
			       RJ(second) == RD(first) && RD(second) == RA ?
		       8 :
		       0;
}

static bool follows(const struct code *code, const u8 *ip, const char *hook)
{
	return reads_prologue(ip);
}

/* addi.w or addi.d */
static s64 constant(const u8 *at)
{
	u32 insn = word_at(at);

	return insn >> 23 == 5 && RJ(insn) != SP && RJ(insn) != FP ?
		       operand(insn, 10, 12) :
		       0;
}

static struct address_parts address_parts(const u8 *at, u32 pc)
{
	u32 insn = word_at(at), upper = operand(insn, 5, 20);

	if (IS(insn, 0x14000000, 7)) /* lu12i.w */
		return (struct address_parts){ .high = upper << 12 };
	if (IS(insn, 0x18000000, 7)) /* pcaddi */
		return (struct address_parts){ .low = pc + 4 * upper };
	if (IS(insn, 0x1a000000, 7)) /* pcalau12i */
		return (struct address_parts){ .high = (pc & ~0xfffU) +
						       (upper << 12) };
	if (IS(insn, 0x03800000, 10)) /* ori */
		return (struct address_parts){ .low = insn >> 10 & 0xfff };
	/* addi.w or addi.d. The frame pointer's register may hold anything. */
	return (struct address_parts){ .low = insn >> 23 == 5 &&
							      RJ(insn) != SP ?
						      operand(insn, 10, 12) :
						      0 };
}

ISA(loongarch) = {
	.machine = EM_LOONGARCH,
	.word_size = 8,
	.alignment = 4,
	.nr_arg_regs = 8,
	.arg_regs = { 4, 5, 6, 7, 8, 9, 10, 11 },
	.undescribed_site = 8,
	.core_pc = 33,
	.core_sp = SP,
	.call = call,
	.constant = constant,
	.address_parts = address_parts,
	.data_flow = &loongarch_data_flow,
	.follows = follows,
};
