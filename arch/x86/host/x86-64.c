// SPDX-License-Identifier: MIT
/* Reads x86-64's instructions, for the host's tools. */
#include "code.h"

#include "../x86-64/trace/prologue.c" /* NOLINT(bugprone-suspicious-include) */

/*
 * A function that is to keep a frame pointer, and sets none, is naked. One that GCC
 * has realigned shows mcount only a copy of its return address.
 */
static bool follows(const struct code *code, const u8 *ip, const char *hook)
{
	if (!strcmp(hook, "__fentry__"))
		return !code->function->keeps_frame ||
		       has(ip, code->end, "\x48\x89\xe5");
	return reads_prologue(ip) &&
	       !has(code->start, ip, "\xf8\x55\x48\x89\xe5");
}

/* iretq: at the end, or after a pop, a leave or an addition to %rsp. */
static bool returns_from_trap(const struct code *code)
{
	for (const u8 *at = code->start; at < code->end; at++)
		if (at[0] == 0x48 && at[1] == 0xcf &&
		    (at + 2 == code->end || (at[-1] & 0xf8) == 0x58 ||
		     at[-1] == 0xc9 || !memcmp(at - 4, "\x48\x83\xc4", 3)))
			return true;
	return false;
}

static bool is_endbr64(u32 word)
{
	return word == 0xfa1e0ff3;
}

ISA(x86) = {
	.machine = EM_X86_64,
	.word_size = 8,
	.alignment = 1,
	.nr_arg_regs = 6,
	.arg_regs = { 5, 4, 1, 2, 8, 9 },
	.core_pc = 16,
	.core_sp = 19,
	.call = call,
	.constant = constant,
	.address_parts = address_parts,
	.data_flow = &x86_64_data_flow,
	.follows = follows,
	.is_pad = is_endbr64,
	.is_handler = returns_from_trap,
};
