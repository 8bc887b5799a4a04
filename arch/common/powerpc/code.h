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

#define POWERPC_REGISTERS                 \
	.alignment = 4, .nr_arg_regs = 8, \
	.arg_regs = { 3, 4, 5, 6, 7, 8, 9, 10 }, .core_pc = 32, .core_sp = 1

#endif
