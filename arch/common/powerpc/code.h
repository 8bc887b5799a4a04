/* SPDX-License-Identifier: MIT */
/* The parts of struct isa that every PowerPC has, for a host/code.c. */
#ifndef ARCH_POWERPC_CODE_H
#define ARCH_POWERPC_CODE_H

#include <lib/bytes.h>
#include <tools/lib/prologue.h>

#include "prologue.c" /* NOLINT(bugprone-suspicious-include) */

static size_t call_in(u32 insn, s64 *distance)
{
	*distance = (s32)((insn & ~3U) << 6) >> 6;
	return (insn & 0xfc000003) == 0x48000001 ? 4 : 0;
}

static size_t call_be(const u8 *at, s64 *distance)
{
	return call_in(get_be32(at), distance);
}

/* Before the prologue or after it, the function has taken its return address. */
static bool follows_be(const struct code *code, const u8 *ip, const char *hook)
{
	u32 insns[MAX_INSNS];

	for (size_t i = 0; i < MAX_INSNS; i++)
		insns[i] = get_be32(ip - sizeof(insns) + 4 * i);
	return reads_prologue((const u8 *)(insns + MAX_INSNS));
}

static inline s64 constant_in(u32 insn)
{
	u32 opcode = insn >> 26, first = insn >> 6 & 31, last = insn >> 1 & 31;
	u32 from_first = ~0U >> first, to_last = ~0U << (31 - last);

	/* mulli, subfic, addic, addic. or addi */
	if (opcode < 15 && BIT(opcode) & 0x7180 && (insn >> 16 & 31) != 1)
		return (s16)insn;
	if (opcode == 21) /* rlwinm, by its mask */
		return (s32)(first <= last ? from_first & to_last :
					     from_first | to_last);
	if (opcode == 30 && (insn >> 2 & 7) == 1) /* rldicr */
		return (s64)(~0ULL << (63 - (first | (insn & 32))));
	return 0;
}

static inline s64 constant_be(const u8 *at)
{
	return constant_in(get_be32(at));
}

/* addis and addi, from 0 or the TOC. Other position-independent code loads a word. */
static inline struct address_parts address_parts_in(u32 insn)
{
	return (struct address_parts){
		.high = insn >> 26 == 15 ? insn << 16 : 0,
		.low = insn >> 26 == 14 && (insn >> 16 & 31) > 1 ? (s16)insn : 0
	};
}

static inline struct address_parts address_parts_be(const u8 *at, u32 pc)
{
	return address_parts_in(get_be32(at));
}

#define POWERPC_REGISTERS                 \
	.alignment = 4, .nr_arg_regs = 8, \
	.arg_regs = { 3, 4, 5, 6, 7, 8, 9, 10 }, .core_pc = 32, .core_sp = 1

#endif
