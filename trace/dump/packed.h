/* SPDX-License-Identifier: MIT */
#ifndef TRACE_PACKED_H
#define TRACE_PACKED_H

#include <trace/dump/reader.h>
#include <trace/format/lines.h>

/* All the memory that a packed dump takes. */
struct bs_packer {
	struct bs_lines lines;
	struct bs_reader reader;
	struct bs_cursor cursor;
};

#define for_each_extent(packer, extent)                                  \
	for (const struct bs_extent *extent = (packer)->reader.extents;  \
	     extent <                                                    \
	     (packer)->reader.extents + (packer)->reader.layout.nr_cpus; \
	     extent++)

/* names.c, which is linked only into an image with tables, messages or failures. */
void bs_put_names(struct bs_packer *packer, const struct bs_boot *boot,
		  const struct bs_backtrace *stack);
void bs_find_text(const u32 *payload, size_t words, bool *is_text);

static __always_inline void bs_put_cpu(struct bs_packer *packer,
				       const struct bs_extent *extent)
{
	BS_PUT(&packer->lines, BS_ITEM_CPU, "", extent->cpu->id, extent->wanted,
	       extent->end_ordinal);
}

static __always_inline void bs_put_site(struct bs_packer *packer, u32 recorded)
{
	const struct bs_message_site *site = bs_message_site(recorded);

	BS_PUT(&packer->lines, BS_ITEM_SITE,
	       BS_STRINGS(site->origin, site->format ?: ""), recorded,
	       site->named);
}

#endif
