// SPDX-License-Identifier: MIT
/* Reads ARM's and Thumb's instructions, for the host's tools. */
#include <tools/lib/code.h>

#include "../trace/prologue.c" /* NOLINT(bugprone-suspicious-include) */

/* bl, or blx to the Thumb hook. */
static size_t arm_call(const u8 *at, s64 *distance)
{
	u32 insn = word_at(at);
	bool exchanges = insn >> 25 == 0x7d;

	*distance = 8 + ((s32)(insn << 8) >> 6) +
		    (s32)(exchanges ? insn >> 23 & 2 : 0);
	return exchanges || insn >> 24 == 0xeb ? 4 : 0;
}

/* bl, or blx to a veneer, which counts from the start of a word. */
static size_t thumb_call(const u8 *at, s64 *distance)
{
	u32 insn = word_at(at), sign = insn >> 10 & 1;
	u32 offset = sign << 24 | (~(insn >> 29 ^ sign) & 1) << 23 |
		     (~(insn >> 27 ^ sign) & 1) << 22 | (insn & 0x3ff) << 12 |
		     (insn >> 16 & 0x7ff) << 1;

	*distance = 4 + ((s32)(offset << 7) >> 7);
	if (!(insn & BIT(28)))
		*distance -= (long)at & 2;
	return (insn & 0xc000f800) == 0xc000f000 ? 4 : 0;
}

/* Operations with an immediate, as ARM numbers them. Anything else may be a literal. */
static s64 arm_constant(const u8 *at)
{
	u32 insn = word_at(at), operation = insn >> 21 & 15,
	    from = insn >> 16 & 15;

	if ((insn & 0x0e000f00) != 0x02000000)
		return (s32)insn;
	if (operation >= 14) /* bic or mvn */
		return ~(s64)(u8)insn;
	return operation == 2 && from != 11 && from != 13 ? -(s64)(u8)insn :
							    0; /* sub */
}

/* The twelve bits that a wide instruction has in three places. */
static u32 thumb_immediate(u32 insn)
{
	return (insn >> 10 & 1) << 11 | (insn >> 28 & 7) << 8 |
	       (u8)(insn >> 16);
}

static s64 thumb_constant(const u8 *at)
{
	u32 insn = word_at(at), from = insn & 15, operation = insn >> 5 & 15;
	u32 immediate = thumb_immediate(insn);
	bool is_wide = (insn & 0x8000fa00) == 0xf000,
	     on_stack = from == 7 || from == 13;

	if ((insn & 0xf800) == 0x3800 &&
	    (insn >> 8 & 7) != 7) /* subs, of 8 bits */
		return -(s64)(u8)insn;
	if ((insn & 0xfe00) == 0x1e00 && (insn >> 3 & 7) != 7) /* of 3 */
		return -(s64)(insn >> 6 & 7);
	if (is_wide && immediate == 0x3ff) /* all ones */
		return -1;
	if (is_wide && immediate < 256 &&
	    (operation == 1 || operation == 3)) /* bic, or orn and mvn */
		return ~(s64)immediate;
	if (is_wide && immediate < 256 && operation == 13 &&
	    !on_stack) /* sub */
		return -(s64)immediate;
	return (s32)insn;
}

static struct address_parts arm_address_parts(const u8 *at, u32 pc)
{
	u32 insn = word_at(at), half = (insn >> 4 & 0xf000) | (insn & 0xfff);

	if ((insn & 0x0ff00000) == 0x03000000) /* movw */
		return (struct address_parts){ .low = half };
	if ((insn & 0x0ff00000) == 0x03400000) /* movt */
		return (struct address_parts){ .high = half << 16 };
	/* An add of a register to the pc, or else maybe a literal. */
	return (struct address_parts){
		(insn & 0x0fff0ff0) == 0x008f0000 ? pc + 8 : 0, .low = insn
	};
}

static struct address_parts thumb_address_parts(const u8 *at, u32 pc)
{
	u32 insn = word_at(at);
	u32 half = (insn & 15) << 12 | thumb_immediate(insn);

	if ((insn & 0x8000fbf0) == 0xf240) /* movw */
		return (struct address_parts){ .low = half };
	if ((insn & 0x8000fbf0) == 0xf2c0) /* movt */
		return (struct address_parts){ .high = half << 16 };
	return (struct address_parts){ (insn & 0xff78) == 0x4478 ? pc + 4 : 0,
				       .low = pc % 4 ? 0 : insn };
}

static bool arm_follows(const struct code *code, const u8 *ip, const char *hook)
{
	return bs_read_layout((unsigned long)ip, strstr(hook, "_nc"),
			      &(struct bs_layout){ 0 });
}

static bool thumb_follows(const struct code *code, const u8 *ip,
			  const char *hook)
{
	return arm_follows(code, ip + 1, hook);
}

static bool has_word(const struct code *code, u32 word)
{
	for (const u8 *at = code->start; at < code->end; at += 4)
		if (word_at(at) == word)
			return true;
	return false;
}

/*
 * subs pc, lr, #4; movs pc, lr; or a pop that restores the status too. A constant
 * can look like that, but then has no push to match.
 */
static bool arm_returns_from_trap(const struct code *code)
{
	for (const u8 *at = code->start; at < code->end; at += 4)
		if (word_at(at) >> 14 == 0xe8fd8000 >> 14 &&
		    has_word(code, 0xe92d4000 | (word_at(at) & 0x3fff)))
			return true;
	return has_word(code, 0xe25ef004) || has_word(code, 0xe1b0f00e);
}

/* subs pc, lr, #n. M profile's handlers return as any function does. */
static bool thumb_returns_from_trap(const struct code *code)
{
	for (const u8 *at = code->start; at < code->end; at += 2)
		if ((word_at(at) & 0xfff3ffff) == 0x8f00f3de)
			return true;
	return false;
}

static const struct isa thumb = {
	.alignment = 2,
	.call = thumb_call,
	.constant = thumb_constant,
	.address_parts = thumb_address_parts,
	.data_flow = &thumb_data_flow,
	.follows = thumb_follows,
	.is_handler = thumb_returns_from_trap,
};

ISA(arm) = {
	.machine = EM_ARM,
	.word_size = 4,
	.alignment = 4,
	.nr_arg_regs = 4,
	.arg_regs = { 0, 1, 2, 3 },
	.aligns_pairs = true,
	.core_pc = 15,
	.core_sp = 13,
	.call = arm_call,
	.constant = arm_constant,
	.address_parts = arm_address_parts,
	.data_flow = &arm_data_flow,
	.follows = arm_follows,
	.is_handler = arm_returns_from_trap,
	.other_mode = &thumb,
};
