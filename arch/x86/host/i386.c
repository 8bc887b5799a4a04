// SPDX-License-Identifier: MIT
/* Reads i386's instructions, for the host's tools. */
#include "code.h"

#include "../i386/trace/prologue.c" /* NOLINT(bugprone-suspicious-include) */

/* A function that is to keep a frame pointer, and sets none, is naked. */
static bool follows(const struct code *code, const u8 *ip, const char *hook)
{
	struct bs_prologue prologue;

	if (!strcmp(hook, "__fentry__"))
		return !code->function->keeps_frame ||
		       has(ip, code->end, "\x89\xe5");
	return bs_read_prologue((unsigned long)ip, NULL, &prologue);
}

/* Whether what comes before @at ends a frame, and is no operand of a branch. */
static bool follows_epilogue(const u8 *at)
{
	return ((at[-1] == 0x5d || at[-1] == 0xc9) &&
		(at[-2] & 0xfe) != 0xe8) ||
	       !memcmp(at - 3, "\x83\xc4\x04", 3);
}

/*
 * iret is one byte, which operands have too. So it has to be the last, after a pop;
 * or else follow an epilogue, in a function where no ret or jmp does.
 */
static bool returns_from_trap(const struct code *code)
{
	const u8 *last = code->end - 1;
	bool found = false;

	if (*last == 0xcf &&
	    ((last[-1] & 0xf8) == 0x58 || follows_epilogue(last)))
		return true;
	for (const u8 *at = code->start; at <= last; at++) {
		if (!follows_epilogue(at))
			continue;
		if (*at == 0xc2 || *at == 0xc3 || *at == 0xe9)
			return false;
		found |= *at == 0xcf;
	}
	return found;
}

static bool is_endbr32(u32 word)
{
	return word == 0xfb1e0ff3;
}

ISA(x86_32) = {
	.machine = EM_386,
	.word_size = 4,
	.alignment = 1,
	.nr_arg_regs = 3,
	.arg_regs = { 0, 2, 1 },
	.nr_stack_args = 8,
	.core_pc = 12,
	.core_sp = 15,
	.call = call,
	.constant = constant,
	.address_parts = address_parts,
	.data_flow = &i386_data_flow,
	.follows = follows,
	.is_pad = is_endbr32,
	.is_handler = returns_from_trap,
};
