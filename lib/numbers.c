// SPDX-License-Identifier: MIT
#include <lib/numbers.h>

long bs_search(const void *rows, size_t count, size_t stride, u32 key)
{
	size_t low = 0;

	while (low < count) {
		size_t middle = low + (count - low) / 2;

		if (*(const u32 *)((const char *)rows + middle * stride) <= key)
			low = middle + 1;
		else
			count = middle;
	}
	return (long)low - 1;
}

void bs_zero(void *start, size_t size)
{
	for (size_t i = 0; i < size / 4; i++)
		((volatile u32 *)start)[i] = 0;
}

/* Each step can be undone, so a change to any one word changes the sum. */
u32 bs_sum(const void *start, const void *end)
{
	u32 sum = 1;

	for (const u32 *word = start; word < (const u32 *)end; word++) {
		sum = (sum ^ *word) * 0x9e3779b1;
		sum ^= sum >> 15;
	}
	return sum;
}

u32 bs_text_crc(const char *text, const char *end)
{
	/* What four steps of the polynomial make of each value of the low four bits. */
	static const u32 steps[16] = { 0x00000000, 0x1db71064, 0x3b6e20c8,
				       0x26d930ac, 0x76dc4190, 0x6b6b51f4,
				       0x4db26158, 0x5005713c, 0xedb88320,
				       0xf00f9344, 0xd6d6a3e8, 0xcb61b38c,
				       0x9b64c2b0, 0x86d3d2d4, 0xa00ae278,
				       0xbdbdf21c };
	u32 crc = ~0U;

	while (text < end) {
		crc ^= (u8)*text++;
		crc = crc >> 4 ^ steps[crc & 15];
		crc = crc >> 4 ^ steps[crc & 15];
	}
	return ~crc;
}
