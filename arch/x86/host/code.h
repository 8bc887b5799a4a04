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

static bool has(const u8 *start, const u8 *end, const char *bytes)
{
	return memmem(start, end - start, bytes, strlen(bytes));
}

#endif
