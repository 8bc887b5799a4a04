// SPDX-License-Identifier: MIT
/* Items, as both the guest and the host's reader of memory images write them. */
#include <trace/format/lines.h>

void bs_put_backtrace(struct bs_lines *lines, u32 cpu,
		      const struct bs_stack_row *rows, u32 count)
{
	for (u32 i = 0; i < count; i++)
		BS_PUT(lines, BS_ITEM_BACKTRACE, "", cpu, i, rows[i].ip,
		       rows[i].size, rows[i].exact);
}

static void put_log(struct bs_lines *lines, const struct bs_log *log, u64 end)
{
	char text[BS_LOG_TAIL + 1];
	size_t size;

	end = min(end, log->end);
	size = min(min(end, (u64)log->size), (u64)BS_LOG_TAIL);
	for (size_t i = 0; i < size; i++)
		text[i] = log->text[(end - size + i) % log->size] ?: '?';
	text[size] = '\0';
	BS_PUT(lines, BS_ITEM_LOG, text, end - size);
}

void bs_put_failure(struct bs_lines *lines, const struct bs_failure *failure,
		    const struct bs_log *log)
{
	BS_PUT(lines, BS_ITEM_FAILURE,
	       BS_STRINGS(failure->cause, failure->thread), failure->time,
	       failure->flags, failure->cpu, failure->pid, failure->in_irq);
	bs_put_backtrace(lines, failure->cpu, failure->rows, failure->nr_rows);
	if (log)
		put_log(lines, log, failure->log_end);
}

void bs_find_strings(const char *format, const u32 *payload, size_t words,
		     bool *is_text)
{
	size_t at = 1;

	for (size_t i = 0; i < words; i++)
		is_text[i] = false;
	while (*format && at < words) {
		struct bs_spec spec;
		size_t size;

		if (*format++ != '%')
			continue;
		format = bs_parse_spec(format, sizeof(long), &spec);
		at += 2 * bs_numbers_for(&spec);
		if (spec.conversion != 's' || at >= words)
			continue;
		size = bs_strnlen((const char *)(payload + at),
				  (words - at) * 4);
		for (size_t left = size / 4 + 1; left && at < words; left--)
			is_text[at++] = true;
	}
}
