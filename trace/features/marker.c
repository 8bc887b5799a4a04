// SPDX-License-Identifier: MIT
/* A text of up to a page, which takes as much of the stack. */
#include <trace/core/ring.h>

BS_NEEDS_NAMES;

void bs_mark(const struct bs_message_site *site, const char *text)
{
	u32 payload[BS_MAX_TEXT_WORDS];

	payload[0] = bs_recorded((unsigned long)site);
	bs_write_record(BS_LONG_TEXT, payload,
			1 + bs_copy_string(payload + 1, ARRAY_SIZE(payload) - 1,
					   text, ~0UL));
}
