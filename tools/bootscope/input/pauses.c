// SPDX-License-Identifier: MIT
#include <tools/bootscope/input/pauses.h>
#include <tools/lib/array.h>
#include <trace/format/decode.h>

void add_pause(struct pauses *pauses, u64 end, u64 total)
{
	struct pause last = pauses->count ? pauses->at[pauses->count - 1] :
					    (struct pause){ 0 };

	/* One that would have time run backward comes from a counter that did. */
	if (end >= total && total >= last.total &&
	    end - total >= last.end - last.total)
		*APPEND(*pauses) = (struct pause){ end, total };
}

u64 without_pauses(const struct pauses *pauses, u64 time)
{
	size_t next = 0, high = pauses->count;

	while (next < high) {
		size_t middle = next + (high - next) / 2;

		if (pauses->at[middle].end <= time)
			next = middle + 1;
		else
			high = middle;
	}
	time -= next ? pauses->at[next - 1].total : 0;
	/* It can lie within the next: another CPU ran on, or a line is lost. */
	if (next < pauses->count)
		time = min(time, pauses->at[next].end - pauses->at[next].total);
	return time;
}

static void move_time(const struct pauses *pauses, u32 *words)
{
	bs_put64(words, without_pauses(pauses, bs_get64(words)));
}

static bool is_long(const u32 *record, enum bs_long_type type, size_t size)
{
	return (record[0] & BS_TAG_MASK) == BS_TAG_LONG &&
	       record[1] == BS_LONG_HEADER(type, size / 4);
}

void remove_pauses(const struct pauses *pauses, struct bs_page *page)
{
	u32 *record = page->data, *end = record + page->words;
	u64 base = 0;

	for (size_t size; (size = bs_record_size(record, end));
	     record += size) {
		struct bs_context_record *context =
			(void *)(record + BS_LONG_HEADER_WORDS);
		struct bs_exit_record *exit = (void *)context;
		u64 time;

		if (is_long(record, BS_LONG_CONTEXT, sizeof(*context))) {
			base = bs_get64(context->time);
			move_time(pauses, context->time);
		}
		if (is_long(record, BS_LONG_EXIT, sizeof(*exit)))
			move_time(pauses, exit->entry_time);
		time = without_pauses(pauses, bs_record_time(base, *record));
		*record = time << BS_TAG_BITS | (*record & BS_TAG_MASK);
	}
}
