// SPDX-License-Identifier: MIT
/* Reads arm64's instructions, for the host's tools. */
#include <tools/lib/prologue.h>

#include "../trace/prologue.c" /* NOLINT(bugprone-suspicious-include) */

static size_t call(const u8 *at, s64 *distance)
{
	*distance = 4 * field(word_at(at), 0, 26);
	return word_at(at) >> 26 == 0x25 ? 4 : 0;
}

/* A shadow call stack has the return address where the tracer does not look. */
static bool follows(const struct code *code, const u8 *ip, const char *hook)
{
	for (const u8 *at = code->start; at < ip; at += 4)
		if (word_at(at) == 0xf800865e) /* str x30, [x18], #8 */
			return false;
	return reads_prologue(ip);
}

static s64 constant(const u8 *at)
{
	u32 insn = word_at(at), from = insn >> 5 & 31;
	u32 ones = (insn >> 10 & 63) + 1, turn = insn >> 16 & 63,
	    width = insn >> 31 ? 64 : 32;
	u64 mask = ones < width ? BIT(ones) - 1 : 0;

	if ((insn & 0x7fe00000) == 0x12800000) /* movn */
		return ~(s64)(insn >> 5 & 0xffff);
	if ((insn & 0x5fc00000) == 0x51000000 && from != 29 &&
	    from != 31) /* sub */
		return -(s64)(insn >> 10 & 0xfff);
	/* and, orr or eor, with one run of ones that is rotated within the whole register */
	if ((insn & 0x1f800000) == 0x12000000 &&
	    (insn >> 22 & 1) == insn >> 31 && turn && turn < width)
		return bs_sign_extend(mask >> turn | mask << (width - turn),
				      width / 8);
	return 0;
}

static struct address_parts address_parts(const u8 *at, u32 pc)
{
	u32 insn = word_at(at), half = insn >> 5 & 0xffff;
	u32 distance = 4 * field(insn, 5, 19) + (insn >> 29 & 3);

	if ((insn & 0x9f000000) == 0x90000000) /* adrp */
		return (struct address_parts){ .high = (pc & ~0xfffU) +
						       (distance << 12) };
	if ((insn & 0x9f000000) == 0x10000000) /* adr */
		return (struct address_parts){ .low = pc + distance };
	if ((insn & 0x7fc00000) == 0x11000000 &&
	    (insn >> 5 & 31) != 31) /* add, but to sp */
		return (struct address_parts){ .low = insn >> 10 & 0xfff };
	if ((insn & 0x5fc00000) !=
	    0x52800000) /* movz or movk, in the low word */
		return (struct address_parts){ 0 };
	return insn & BIT(21) ? (struct address_parts){ .high = half << 16 } :
				(struct address_parts){ .low = half };
}

/* bti c; or paciasp or pacibsp, which do as well. */
static bool is_pad(u32 word)
{
	return word == 0xd503245f || (word & ~BIT(6)) == 0xd503233f;
}

ISA(arm64) = {
	.machine = EM_AARCH64,
	.word_size = 8,
	.alignment = 4,
	.nr_arg_regs = 8,
	.arg_regs = { 0, 1, 2, 3, 4, 5, 6, 7 },
	.core_pc = 32,
	.core_sp = 31,
	.call = call,
	.constant = constant,
	.address_parts = address_parts,
	.data_flow = &arm64_data_flow,
	.follows = follows,
	.is_pad = is_pad,
};
