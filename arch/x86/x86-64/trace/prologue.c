// SPDX-License-Identifier: MIT
/* Finds a function's start from its call of mcount. */
#include <trace/hook/prologue.h>

#define MAX_BYTES 512

/* push %rbp; mov %rsp, %rbp */
bool bs_read_prologue(unsigned long ip, const unsigned long *slot,
		      struct bs_prologue *prologue)
{
	const u8 *at = (const u8 *)ip - 9;

	while (at[0] != 0x55 || at[1] != 0x48 || at[2] != 0x89 || at[3] != 0xe5)
		if (--at == (const u8 *)ip - MAX_BYTES)
			return false;
	prologue->entry = (unsigned long)at;
	prologue->above_fp = 16;
	return true;
}

/* Arguments take -mfentry. */
void bs_follow_args(unsigned long entry, unsigned long ip,
		    const unsigned long *saved, struct bs_arg_map *map)
{
}
