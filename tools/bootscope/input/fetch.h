/* SPDX-License-Identifier: MIT */
/*
 * Writes a running guest's log. Where its dump says that a ring's pages are left
 * in memory, the log gets those pages, as the guest would have sent them.
 */
#ifndef BOOTSCOPE_INPUT_FETCH_H
#define BOOTSCOPE_INPUT_FETCH_H

#include <tools/lib/array.h>
#include <tools/lib/output.h>

struct fetcher {
	FILE *log;
	int ram; /* the file that the guest has for its memory */
	u32 added; /* lines, in this dump so far */
	ARRAY(u8) items; /* the block that is going by */
	void *formats; /* that this dump has given: see swap.h */
};

/* @text is one line of the console. */
void log_line(struct fetcher *fetcher, const char *text, size_t size);

#endif
