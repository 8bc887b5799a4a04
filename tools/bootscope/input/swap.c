// SPDX-License-Identifier: MIT
#include <err.h>
#include <search.h>

#include <tools/bootscope/input/swap.h>
#include <tools/lib/array.h>
#include <tools/lib/output.h>
#include <trace/format/lines.h>

void swap_words(void *start, size_t size)
{
	for (u8 *at = start; size >= sizeof(u32);
	     at += sizeof(u32), size -= sizeof(u32)) {
		u32 word;

		memcpy(&word, at, sizeof(word));
		word = __builtin_bswap32(word);
		memcpy(at, &word, sizeof(word));
	}
}

static void mend_u16s(u16 *first, u16 *second)
{
	u16 kept = *first;

	*first = *second;
	*second = kept;
}

void mend_anchor(struct bs_anchor *anchor)
{
	mend_u16s(&anchor->stage_size, &anchor->step_size);
	for (size_t i = 0; i < BS_NR_PLACES; i++)
		mend_u64(&anchor->places[i]);
	for (size_t i = 0; i < BS_NR_FIELDS; i++)
		mend_u16s(&anchor->fields[i].offset, &anchor->fields[i].size);
}

/* A big-endian ABI fills a word with bit fields from the top. */
void mend_row(struct bs_stack_row *row)
{
	u32 words[2];

	memcpy(words, row, sizeof(words));
	*row = (struct bs_stack_row){ words[0], words[1] >> 1, words[1] & 1 };
}

void mend_failure(struct bs_failure *failure)
{
	mend_u64(&failure->time);
	mend_u64(&failure->log_end);
	swap_words(failure->thread, sizeof(failure->thread));
	swap_words(failure->cause, sizeof(failure->cause));
	for (size_t i = 0; i < BS_FAILURE_ROWS; i++)
		mend_row(&failure->rows[i]);
}

/* A string ends in the first word that has a zero byte, in either order. */
static void mend_message(const char *format, u32 *payload, size_t words)
{
	bool is_text[BS_MAX_PAYLOAD_WORDS];

	bs_find_strings(format ?: "", payload, words, is_text);
	for (size_t i = 0; i < words; i++)
		if (is_text[i])
			swap_words(&payload[i], sizeof(u32));
}

void mend_text(struct bs_page *page, format_finder *find, const void *formats)
{
	const size_t name = offsetof(struct bs_context_record, name) / 4;
	u32 *record = page->data, *end = record + page->words;

	for (size_t size; (size = bs_record_size(record, end));
	     record += size) {
		u32 *payload = record + BS_LONG_HEADER_WORDS;
		size_t words = size - BS_LONG_HEADER_WORDS;
		u32 type = bs_layout_type(record[1]);

		if ((record[0] & BS_TAG_MASK) != BS_TAG_LONG)
			continue;
		if (type == BS_LONG_CONTEXT && words > name)
			swap_words(payload + name, 4 * (words - name));
		else if (type == BS_LONG_TEXT)
			swap_words(payload + 1, 4 * (words - 1));
		else if (type == BS_LONG_MESSAGE)
			mend_message(find(formats, *payload), payload, words);
	}
}

struct format {
	u32 site;
	char text[];
};

static int by_site(const void *a, const void *b)
{
	return ORDER(((const struct format *)a)->site,
		     ((const struct format *)b)->site);
}

void add_format(void **formats, const struct bs_item *site)
{
	const char *text = site->nr_strings > 1 ? site->strings[1] : "";
	size_t size = strlen(text) + 1;
	struct format *format = malloc(sizeof(*format) + size), **found;

	if (!format)
		err(EXIT_UNUSABLE, NULL);
	format->site = site->numbers[0];
	memcpy(format->text, text, size);
	found = tsearch(format, formats, by_site);
	if (!found)
		err(EXIT_UNUSABLE, NULL);
	if (*found != format)
		free(format);
}

const char *listed_format(const void *formats, u32 site)
{
	void *root = (void *)formats;
	struct format **found = tfind(&(struct format){ site }, &root, by_site);

	return found ? (*found)->text : NULL;
}

void free_formats(void *formats)
{
	tdestroy(formats, free);
}
