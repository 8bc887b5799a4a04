/* SPDX-License-Identifier: MIT */
/* How each version of the dump's lines holds its items and pages. */
#ifndef BOOTSCOPE_INPUT_VERSIONS_H
#define BOOTSCOPE_INPUT_VERSIONS_H

#include <trace/format/coder.h>

/* The item lasts until it returns. False stops. */
typedef bool item_taker(void *arg, struct bs_item *item);

/* Both keep what comes before any damage, or before @size runs out. */
struct version {
	char mark;
	void (*read_items)(const u8 *bytes, size_t size, item_taker *take,
			   void *arg);
	/* Returns its CPU. Several threads call it at once. A raw page is as the guest had it. */
	u32 (*read_page)(const u8 *bytes, size_t size, struct bs_page *page);
};

extern const struct version version_1, version_raw;

/* NULL for one that is newer than this tool. */
const struct version *find_version(char mark);

#endif
