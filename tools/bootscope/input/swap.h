/* SPDX-License-Identifier: MIT */
/*
 * Memory from a guest of the other byte order. It is first swapped as if it were all
 * 32-bit numbers, which is what its checksums are of. The rest is then mended.
 */
#ifndef BOOTSCOPE_INPUT_SWAP_H
#define BOOTSCOPE_INPUT_SWAP_H

#include <trace/format/anchor.h>
#include <trace/format/coder.h>

void swap_words(void *start, size_t size);

static inline void mend_u64(u64 *number)
{
	*number = *number << 32 | *number >> 32;
}

void mend_anchor(struct bs_anchor *anchor);
void mend_row(struct bs_stack_row *row);
void mend_failure(struct bs_failure *failure);

/* Only its format says which of a message's words are text. NULL if that is lost. */
typedef const char *format_finder(const void *formats, u32 site);

void mend_text(struct bs_page *page, format_finder *find, const void *formats);

/* The formats that a dump's items give. A set of them begins as NULL. */
void add_format(void **formats, const struct bs_item *site);
format_finder listed_format;
void free_formats(void *formats);

#endif
