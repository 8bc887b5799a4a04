/* SPDX-License-Identifier: MIT */
/* One line of a dump. Its body is the digits that follow the marker. */
#ifndef BOOTSCOPE_INPUT_LINE_H
#define BOOTSCOPE_INPUT_LINE_H

#include <trace/format/coder.h>

#define MARKER_SIZE (sizeof(BS_PACKED_MARKER) - 1)
#define FRAME_SIZE 10 /* the version, number, flags and checksum */
#define MAX_BODY 256

struct line {
	char version;
	u32 number, flags, checksum;
	enum bs_block_kind kind;
	size_t size;
	u8 bytes[MAX_BODY];
};

/* How many of the first @size characters are digits, before any that is not. */
size_t count_digits(const void *text, size_t size);
/* False if it is damaged. */
bool parse_line(const char *body, size_t size, struct line *line);

#endif
