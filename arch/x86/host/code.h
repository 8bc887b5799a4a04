/* SPDX-License-Identifier: MIT */
/* What the readers of both variants' instructions share. */
#ifndef ARCH_HOST_CODE_H
#define ARCH_HOST_CODE_H

#include <tools/lib/prologue.h>

static size_t call(const u8 *at, s64 *distance)
{
	*distance = 5 + (s64)(s32)word_at(at + 1);
	return *at == 0xe8 ? 5 : 0;
}

/* Instructions have no fixed size, so this takes any bytes that could be one's. */
static s64 constant(const u8 *at)
{
	bool in_register = at[1] >> 6 == 3 && (at[1] & 7) != 4;

	/* With one byte: add, or, and, xor or cmp; sub; imul; lea from no frame; push. */
	if (at[0] == 0x83 && in_register)
		return (at[1] >> 3 & 7) == 5 ? -(s8)at[2] : (s8)at[2];
	if ((at[0] == 0x6b && in_register) ||
	    (at[0] == 0x8d && at[1] >> 6 == 1 && (at[1] & 6) != 4))
		return (s8)at[2];
	if (at[0] == 0x6a)
		return (s8)at[1];
	/* With four, unless they are a branch's or an offset from the frame pointer. */
	if ((at[0] & 0xfe) == 0xe8 || (at[-1] == 0x0f && at[0] >> 4 == 8) ||
	    (at[0] & 0xc7) == 0x85)
		return 0;
	return (s32)word_at(at + 1);
}

/* A lea from the pc, or any four bytes. */
static struct address_parts address_parts(const u8 *at, u32 pc)
{
	bool from_pc = at[-2] == 0x8d && (at[-1] & 0xc7) == 5;

	return (struct address_parts){ .low = word_at(at) +
					      (from_pc ? pc + 4 : 0) };
}

static bool has(const u8 *start, const u8 *end, const char *bytes)
{
	return memmem(start, end - start, bytes, strlen(bytes));
}

#endif
