/* SPDX-License-Identifier: MIT */
/* The blocks of each dump in a log, and what was lost of it. */
#ifndef BOOTSCOPE_INPUT_LOG_H
#define BOOTSCOPE_INPUT_LOG_H

#include <tools/bootscope/input/pages.h>
#include <tools/lib/array.h>

/* What one dump may claim. */
#define MAX_STAGES 256
#define MAX_STEPS 65536

struct block {
	enum bs_block_kind kind;
	size_t start, size;
	u32 line, next_line;
	bool whole;
	bool has_header; /* as its first item, which whoever reads those notes */
};

struct gap {
	size_t log_line;
	u32 first, count;
};

struct packed {
	const struct version *version;
	ARRAY(u8) bytes;
	/* Of each run of pages, only the first is here, and without its bytes. */
	ARRAY(struct block) blocks;
	struct page_store pages;
	ARRAY(struct gap) gaps;
	bool ended;
};

struct packed_list {
	struct packed *at;
	size_t count, room;
};

/*
 * Returns NULL, or why the log has no usable dump. One in a newer format makes
 * it unusable, unless @skip_newer.
 */
const char *read_log(FILE *file, bool skip_newer, struct packed_list *dumps);
/* Whether the two copies of the items have each block of them whole, between them. */
bool has_all_items(const struct packed *packed);
void report_damage(const struct packed *packed, const char *name);
void free_packed(struct packed *packed);

#endif
