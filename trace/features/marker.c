// SPDX-License-Identifier: MIT
/* A text in records of up to a page, which takes as much of the stack. */
#include <trace/core/ring.h>

BS_NEEDS_NAMES;

#define MAX_PART (4 * (BS_MAX_TEXT_WORDS - 1) - 1)
#define MAX_UTF8_TAIL 3

/* How much of @text one record takes, without parting a character's bytes. */
static size_t first_part(const char *text)
{
	size_t size = bs_strnlen(text, MAX_PART);

	while (size > MAX_PART - MAX_UTF8_TAIL && (text[size] & 0xc0) == 0x80)
		size--;
	return size;
}

void bs_mark(const struct bs_message_site *site, const char *text)
{
	u32 payload[BS_MAX_TEXT_WORDS];

	payload[0] = bs_recorded((unsigned long)site);
	do {
		size_t size = first_part(text);
		size_t words = bs_copy_string(
			payload + 1, ARRAY_SIZE(payload) - 1, text, size);

		bs_write_record(BS_LONG_TEXT, payload, 1 + words);
		text += size;
	} while (*text);
}
