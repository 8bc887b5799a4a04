// SPDX-License-Identifier: MIT
/* Reads ppc64's instructions, for the host's tools. */
#include <tools/lib/prologue.h>

#include "../trace/prologue.c" /* NOLINT(bugprone-suspicious-include) */

static size_t call(const u8 *at, s64 *distance)
{
	*distance = (s32)((word_at(at) & ~3U) << 6) >> 6;
	return (word_at(at) & 0xfc000003) == 0x48000001 ? 4 : 0;
}

/* Before the prologue or after it, the function has taken its return address. */
static bool follows(const struct code *code, const u8 *ip, const char *hook)
{
	return reads_prologue(ip);
}

ISA(ppc64) = {
	.machine = EM_PPC64,
	.word_size = 8,
	.alignment = 4,
	.nr_arg_regs = 8,
	.arg_regs = { 3, 4, 5, 6, 7, 8, 9, 10 },
	.core_pc = 32,
	.core_sp = 1,
	.call = call,
	.follows = follows,
};
