/* SPDX-License-Identifier: MIT */
/* Writes coded blocks as numbered, checksummed lines. */
#ifndef TRACE_LINES_H
#define TRACE_LINES_H

#include <trace/coder.h>
#include <trace/text.h>

struct bs_lines {
	struct bs_out *out;
	u32 number;
	unsigned int flags, size;
	u8 bytes[BS_LINE_BYTES];
	struct bs_coder coder;
};

/* Between these, code into @lines->coder. */
void bs_begin_block(struct bs_lines *lines, enum bs_block_kind kind);
void bs_end_block(struct bs_lines *lines);

#endif
