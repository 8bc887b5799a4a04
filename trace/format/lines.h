/* SPDX-License-Identifier: MIT */
/* Writes blocks as numbered, checksummed lines. */
#ifndef TRACE_LINES_H
#define TRACE_LINES_H

#include <trace/format/coder.h>
#include <lib/text.h>
#include <trace/format/backtrace.h>

/* In place of a ring's pages, for a host that can read the guest's memory. */
struct bs_left_ring {
	u64 address;
	u32 cpu, nr_pages, page_size, seq, end_seq, end_words;
	u32 last_mark, unused;
};

/* What tells a page from any other memory: its first ordinal, and its context's time. */
static __always_inline u32 bs_page_mark(const struct bs_page *page)
{
	return bs_sum(&page->records_before,
		      page->data + BS_LONG_HEADER_WORDS + 2);
}

struct bs_lines {
	struct bs_out *out;
	void (*encode)(struct bs_lines *lines, const struct bs_values *item);
	u32 number;
	char version;
	unsigned int flags, size, nr_items;
	u8 bytes[BS_LINE_BYTES +
		 2]; /* and zeros, to make up a group of three */
};

static __always_inline void bs_start_lines(
	struct bs_lines *lines, struct bs_out *out, char version,
	void (*encode)(struct bs_lines *, const struct bs_values *))
{
	lines->out = out;
	lines->encode = encode;
	lines->version = version;
	lines->number = lines->nr_items = 0;
}

void bs_begin_block(struct bs_lines *lines, enum bs_block_kind kind);
void bs_put_byte(struct bs_lines *lines, u8 byte);
void bs_write_line(struct bs_lines *lines);
void bs_end_block(struct bs_lines *lines);

/* These gather items into blocks. */
void bs_put_values(struct bs_lines *lines, enum bs_item_kind kind,
		   const u64 *numbers, u32 nr_numbers,
		   const char *const *strings, u32 nr_strings);
void bs_end_items(struct bs_lines *lines);
void bs_end_lines(struct bs_lines *lines);

/* raw.c: blocks as plain bytes. The lines go on from @number. */
void bs_start_raw(struct bs_lines *lines, struct bs_out *out, u32 number);
void bs_put_raw_page(struct bs_lines *lines, u32 cpu,
		     const struct bs_page *page);

/* coded.c: blocks through the coder. */
struct bs_coded_lines {
	struct bs_lines lines;
	struct bs_coder coder;
};

void bs_start_coded(struct bs_coded_lines *coded, struct bs_out *out,
		    void (*find_text)(const u32 *, size_t, bool *));
void bs_put_coded_page(struct bs_coded_lines *coded, u32 cpu,
		       struct bs_page *page);

#define BS_STRINGS(...) __VA_ARGS__
/* @strings is one string, or several in BS_STRINGS(). The numbers follow. */
#define BS_PUT(lines, kind, strings, ...)                   \
	bs_put_values(lines, kind, (u64[]){ __VA_ARGS__ },  \
		      ARRAY_SIZE(((u64[]){ __VA_ARGS__ })), \
		      (const char *[]){ strings },          \
		      ARRAY_SIZE(((const char *[]){ strings })))

/* With its backtrace, and what @log, unless NULL, held just before it. */
void bs_put_failure(struct bs_lines *lines, const struct bs_failure *failure,
		    const struct bs_log *log);
void bs_put_backtrace(struct bs_lines *lines, u32 cpu,
		      const struct bs_stack_row *rows, u32 count);

/* For find_text(): marks the words of a message that hold @format's strings. */
void bs_find_strings(const char *format, const u32 *payload, size_t words,
		     bool *is_text);

#endif
