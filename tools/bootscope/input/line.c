// SPDX-License-Identifier: MIT
#include <zlib.h>

#include <lib/bytes.h>
#include <tools/bootscope/input/line.h>

static s8 values[256];

static void __attribute__((__constructor__)) list_digits(void)
{
	memset(values, -1, sizeof(values));
	for (s8 i = 0; i < 64; i++)
		values[(u8)BS_BASE64[i]] = i;
}

size_t count_digits(const void *text, size_t size)
{
	size_t count = 0;

	while (count < size && values[((const u8 *)text)[count]] >= 0)
		count++;
	return count;
}

static __always_inline u32 number(const char *digits, size_t count)
{
	u32 bits = 0;

#pragma GCC unroll 4
	while (count--)
		bits = bits << 6 | values[(u8)*digits++];
	return bits;
}

bool parse_line(const char *body, size_t size, struct line *line)
{
	const char *digits = body + 6;
	size_t left = size - FRAME_SIZE;
	u8 *to = line->bytes;

	if (size < FRAME_SIZE || size > MAX_BODY)
		return false;
	line->checksum = number(body + size - 4, 4);
	if ((crc32(0, (const Bytef *)body, size - 4) & 0xffffff) !=
	    line->checksum)
		return false;
	line->version = *body;
	line->number = number(body + 1, 4);
	line->flags = number(body + 5, 1);
	line->kind = line->flags >> BS_LINE_KIND_SHIFT;
	line->size = left * 6 / 8;
	for (; left >= 4; left -= 4, digits += 4, to += 3)
		put_be(to, 3, number(digits, 4));
	if (left)
		put_be(to, left - 1, number(digits, left) >> (8 - 2 * left));
	return true;
}
