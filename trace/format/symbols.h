/* SPDX-License-Identifier: MIT */
/* Names and types, from the tables of the image that is being read. */
#ifndef TRACE_SYMBOLS_H
#define TRACE_SYMBOLS_H

#include <trace/format/tables.h>
#include <lib/text.h>

extern struct bs_image {
	u64 base;
	u64 hz;
	unsigned int word_size;
	u32 nr_symbols;
	const struct bs_symbol *symbols;
	const char *names;
	const u32 *types;
} bs_image;

/* The address whose low 32 bits a record holds. */
static __always_inline u64 bs_address(u32 low)
{
	return bs_image.base + (u32)(low - bs_image.base);
}

static __always_inline u64 bs_ticks_to_ns(u64 ticks)
{
	return bs_image.hz ? mul_div(ticks, NSEC_PER_SEC, bs_image.hz) : 0;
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

const struct bs_symbol *bs_find_symbol(u64 address);
void bs_print_name(struct bs_out *out, u64 address);
/* name+0x4/0x30. Unless @exact, it follows a call, perhaps a function's last. */
void bs_print_location(struct bs_out *out, u64 address, bool exact);

/* The signature of the function at @address, as trace/format/tables.h lays it out. */
const u32 *bs_signature(u64 address);
void bs_print_value(struct bs_out *out, u32 type, u64 value, bool hex);

#endif
