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
	u32 crc = ~0U;

	while (text < end) {
		crc ^= (u8)*text++;
		for (int bit = 0; bit < 8; bit++)
			crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
	}
	return ~crc;
}
