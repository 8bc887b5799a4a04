/* SPDX-License-Identifier: MIT */
/* Arithmetic, searching and checksums. */
#ifndef LIB_NUMBERS_H
#define LIB_NUMBERS_H

#include <lib/base.h>

/* @value * @mul / @div, without overflow while @mul * @div fits 64 bits. */
static __always_inline u64 mul_div(u64 value, u64 mul, u64 div)
{
	return value / div * mul + value % div * mul / div;
}

/* 0 if the rate is not known. */
static __always_inline u64 bs_to_ns(u64 ticks, u64 hz)
{
	return hz ? mul_div(ticks, NSEC_PER_SEC, hz) : 0;
}

static __always_inline u64 bs_truncate(u64 value, unsigned int size)
{
	return size < 8 ? value & ((1ULL << size * 8) - 1) : value;
}

static __always_inline s64 bs_sign_extend(u64 value, unsigned int size)
{
	u64 sign = 1ULL << (size * 8 - 1);

	return (s64)((bs_truncate(value, size) ^ sign) - sign);
}

/* A 64-bit number as two words, the low one first. */
static __always_inline void bs_put64(u32 *words, u64 value)
{
	words[0] = (u32)value;
	words[1] = (u32)(value >> 32);
}

static __always_inline u64 bs_get64(const u32 *words)
{
	return (u64)words[1] << 32 | words[0];
}

/*
 * The index of the last of @count rows, @stride bytes apart, whose first word
 * is at most @key; -1 if there is none.
 */
long bs_search(const void *rows, size_t count, size_t stride, u32 key);

/* Aligned words, without the firmware's memset(): that may be traced, or use any register. */
void bs_zero(void *start, size_t size);

/* Of a whole number of 32-bit words. */
u32 bs_sum(const void *start, const void *end);
u32 bs_text_crc(const char *text, const char *end);

#endif
