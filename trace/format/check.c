// SPDX-License-Identifier: MIT
/* Telling a ring's memory from damage. Guest and host share it. */
#include <trace/format/anchor.h>

u32 bs_failure_sum(const struct bs_failure *failure)
{
	return bs_sum(failure, &failure->sum) +
	       bs_sum(failure->rows, failure->rows + BS_FAILURE_ROWS);
}

u32 bs_page_sum(const struct bs_page *page)
{
	return bs_sum(page, page->data + page->words);
}

long bs_check_page(struct bs_decoder *decoder, struct bs_page *page, u32 seq,
		   const u32 *open_words, bool summed)
{
	u32 words = open_words ? *open_words : page->words;
	struct bs_event event;
	long records = 0;
	u64 time = 0;
	int result;

	if (page->seq != seq || words >= ARRAY_SIZE(page->data) ||
	    (summed && !open_words && words &&
	     BS_PAGE_SUM(page) != bs_page_sum(page)))
		return -1;
	/* A trampoline may move head past a wide exit in two steps, one word first. */
	for (int torn = 0; torn <= (open_words && words); torn++) {
		records = 0;
		time = 0;
		page->words = words - torn;
		bs_decode_start(decoder, page->data, page->words);
		while ((result = bs_decode_next(decoder, &event)) > 0 &&
		       event.time >= time) {
			time = event.time;
			records += event.counts;
		}
		if (!result)
			return records;
	}
	return -1;
}
