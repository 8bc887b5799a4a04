// SPDX-License-Identifier: MIT
/* trace_printk() and static events: a site and raw arguments, formatted later. */
#include <trace/core/ring.h>

BS_NEEDS_NAMES;

size_t bs_copy_string(u32 *to, size_t room, const char *text, size_t limit)
{
	size_t most = room * 4 - 1;
	size_t length = bs_strnlen(text, min(limit, most + 1));
	size_t kept = min(length, most);

	to[kept / 4] = 0;
	memcpy(to, text, kept);
	if (kept < length)
		memcpy((char *)to + kept - 3, "...", 3);
	return kept / 4 + 1;
}

static bs_admit_fn *admit;

void bs_admit_events_with(bs_admit_fn *function)
{
	admit = function;
}

void bs_message(struct bs_message_site *site, const u64 *args)
{
	const u64 *args_end = args + BS_MAX_MESSAGE_ARGS;
	u32 payload[BS_MAX_PAYLOAD_WORDS];
	size_t words = 0;
	bool plain = !site->gate;

	if (!bs_is_running() || site->gate & BS_GATE_SHUT ||
	    (site->gate & BS_GATE_ASKS && !(site = admit(site, args))))
		return;
	payload[words++] = bs_recorded((unsigned long)site);
	for (const char *p = site->format; *p && args < args_end;) {
		struct bs_spec spec;
		size_t numbers;

		if (*p++ != '%')
			continue;
		p = bs_parse_spec(p, sizeof(long), &spec);
		numbers = bs_numbers_for(&spec);
		for (; numbers && args < args_end; numbers--, words += 2)
			bs_put64(payload + words, *args++);
		/* A reader cannot look into a descriptor. */
		if (BS_POINTERS_DIFFER && bs_names_code(spec.extension)) {
			bs_put64(payload + words - 2,
				 bs_code_address((
					 const void *)(unsigned long)args[-1]));
			plain = false;
		}
		if (spec.conversion != 's' || args == args_end)
			continue;
		if (spec.precision_is_arg)
			spec.precision = (int)args[-1];
		/* Leave two words for each argument that may follow. */
		words += bs_copy_string(
			payload + words,
			ARRAY_SIZE(payload) - words - 2 * (args_end - args - 1),
			(const char *)(unsigned long)*args ?: "(null)",
			(size_t)spec.precision);
		args++;
		plain = false;
	}
	if (*site->origin == '.') {
		bs_write_record(BS_LONG_ASIDE, payload, words);
		return;
	}
	/* Only bs_message2() asks, and without it the site may be in ROM. */
	if (bs_state.masked_sites)
		WRITE_ONCE(site->plain, plain);
	bs_write_record(BS_LONG_MESSAGE, payload, words);
}

void bs_text(const struct bs_message_site *site, const char *format, ...)
{
	u32 payload[BS_MAX_PAYLOAD_WORDS];
	char *text = (char *)(payload + 1);
	struct bs_buffer buffer;
	va_list args;

	if (!bs_is_running())
		return;
	payload[0] = bs_recorded((unsigned long)site);
	va_start(args, format);
	bs_vprintf(bs_buffer(&buffer, text, sizeof(payload) - 4), format, args);
	va_end(args);
	if (buffer.length >= buffer.size) {
		buffer.length = buffer.size - 1;
		memcpy(text + buffer.length - 3, "...", 3);
	}
	for (size_t i = buffer.length; i < ALIGN(buffer.length + 1, 4); i++)
		text[i] = '\0';
	bs_write_record(BS_LONG_TEXT, payload, 2 + buffer.length / 4);
}
