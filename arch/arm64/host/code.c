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
	.follows = follows,
	.is_pad = is_pad,
};
