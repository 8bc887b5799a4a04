/* SPDX-License-Identifier: MIT */
/* coder.c's bits and numbers. */
#ifndef TRACE_CODER_BITS_H
#define TRACE_CODER_BITS_H

#include <lib/bytes.h>
#include <trace/format/coder.h>

#define MAX_BITS 24 /* that are coded at once */
#define FAR 6 /* zeros, before a number that its scale does not suit */
#define SURPRISE (FAR + 1) /* zeros, which no number begins with */
#define MAX_NEAR_BITS (2 * (FAR - 1) + 32)

/* The host decodes millions of records; a firmware is short of room. */
#ifdef __OPTIMIZE_SIZE__
#define hot_inline noinline
#define cold
#else
#define hot_inline __always_inline
#define cold noinline
#endif

/* A firmware never decodes, and is spared the code for it. */
static __always_inline bool encodes(const struct bs_coder *c)
{
	return !__STDC_HOSTED__ || c->put;
}

static __always_inline bool has_overrun(const struct bs_coder *c)
{
	return __STDC_HOSTED__ && c->held < 0;
}

static hot_inline unsigned int length_of(u32 value)
{
	unsigned int length = 0;

	/* A firmware's CPU may lack the instruction, and it has no libgcc. */
	if (__STDC_HOSTED__)
		return 63 - __builtin_clzll(2ULL * value + 1);
	for (; value > 7; value >>= 3)
		length += 3;
	return length + (0xffa4 >> 2 * value & 3);
}

static __always_inline void refill(struct bs_coder *c)
{
	/* Any bits beyond those that it counts are the right ones too. */
	if (c->end - c->in >= 8) {
		c->window |= ((u64)get_be32(c->in) << 32 |
			      get_be32(c->in + 4)) >>
			     c->held;
		c->in += (63 - c->held) / 8;
		c->held |= 56;
		return;
	}
	for (; c->held <= 56 && c->in < c->end; c->held += 8)
		c->window |= (u64)*c->in++ << (56 - c->held);
}

/* The bits to come, from the top; past the end, zeros. */
static __always_inline u64 peek(struct bs_coder *c)
{
	if (unlikely(c->held < MAX_NEAR_BITS))
		refill(c);
	return c->window;
}

static __always_inline u32 take(struct bs_coder *c, unsigned int count)
{
	u32 value = c->window >> 1 >> (63 - count);

	c->window <<= count;
	c->held -= (int)count;
	return value;
}

static cold void put_bytes(struct bs_coder *c)
{
	while (c->held >= 8) {
		c->held -= 8;
		c->put(c, (u32)c->window >> c->held);
	}
}

static __always_inline void put_bits(struct bs_coder *c, unsigned int count,
				     u32 value)
{
	c->window = (u32)c->window << count | value;
	c->held += (int)count;
	if (c->held >= 8)
		put_bytes(c);
}

/* The low @count of @value, the high one first. */
static u32 code_bits(struct bs_coder *c, unsigned int count, u32 value)
{
	u32 high = 0;

	if (!encodes(c)) {
		peek(c);
		return take(c, count);
	}
	if (count > MAX_BITS) {
		high = code_bits(c, count - 16, value >> 16) << 16;
		count = 16;
	}
	value &= BIT(count) - 1;
	put_bits(c, count, value);
	return high | value;
}

/* As many zeros as its @length passes @scale by, and then its bits. */
static __always_inline void put_number(struct bs_coder *c, unsigned int scale,
				       u32 value, unsigned int length)
{
	unsigned int count = 2 * length - scale;

	if (length <= scale) {
		value |= 1U << scale;
		count = scale + 1;
	} else if (length >= scale + FAR) {
		count = length - 1;
		code_bits(c, FAR + 1 + 5, 1 << 5 | count);
	}
	if (__STDC_HOSTED__ && length < scale + FAR && count <= MAX_BITS)
		put_bits(c, count, value);
	else
		code_bits(c, count, value);
}

static __always_inline u32 take_number(struct bs_coder *c, unsigned int scale)
{
	unsigned int zeros = __builtin_clzll(peek(c) | 1), fits = !zeros, count;

	if (likely(zeros < FAR))
		return take(c, 2 * zeros + scale + fits) ^ fits << scale;
	count = code_bits(c, FAR + 1 + 5, 0) % 32;
	return 1U << count | code_bits(c, count, 0);
}

#endif
