// SPDX-License-Identifier: MIT
/*
 * The packed dump: the pages, and all that a host needs to read them. That part
 * goes out twice, before and after, so that no one lost line takes it along.
 */
#include <trace/dump/reader.h>

#define PAGES_PER_SIGN_OF_LIFE 256

static struct bs_coded_lines coded;
static struct bs_reader reader;
static struct bs_cursor cursor;
static u32 seen[1021];

#define for_each_extent(extent)                               \
	for (const struct bs_extent *extent = reader.extents; \
	     extent < reader.extents + reader.nr_cpus; extent++)

static void put_cpu(const struct bs_extent *extent)
{
	BS_PUT(&coded.lines, BS_ITEM_CPU, "", extent->cpu->id, extent->wanted,
	       extent->end_ordinal);
}

static void put_description(struct bs_description *d)
{
	memset(seen, 0, sizeof(seen));
	bs_describe(d);
	for_each_extent(extent) {
		put_cpu(extent);
		bs_rewind(&cursor, extent);
		while (bs_copy_page(&cursor, extent->cpu)) {
			bs_put_names_in(d, &cursor.copy);
			/* A large ring with few names must not look like a hang. */
			if ((cursor.seq - extent->seq) % PAGES_PER_SIGN_OF_LIFE)
				continue;
			put_cpu(extent);
			bs_end_items(&coded.lines);
		}
	}
}

static void leave_ring(const struct bs_extent *extent)
{
	const struct bs_ring *ring = &extent->cpu->ring;
	struct bs_left_ring left;

	if (extent->seq == extent->end_seq)
		return;
	left = (struct bs_left_ring){ (unsigned long)ring->pages,
				      extent->cpu->id,
				      ring->nr_pages,
				      ring->page_size,
				      extent->seq,
				      extent->end_seq,
				      extent->end_words,
				      bs_page_mark(bs_page(
					      ring, extent->end_seq - 1)),
				      0 };
	bs_end_items(&coded.lines);
	bs_begin_block(&coded.lines, BS_BLOCK_LEFT_RING);
	for (size_t i = 0; i < sizeof(left); i++)
		bs_put_byte(&coded.lines, ((const u8 *)&left)[i]);
	bs_end_block(&coded.lines);
}

static __always_inline void dump(struct bs_out *out, const struct bs_boot *boot,
				 bool leaves_pages)
{
	u64 now = bs_end_time();
	struct bs_description d;

	reader.costs[BS_COST_RECORD] = 0;
	bs_begin_reading(&reader);
	d = (struct bs_description){ .lines = &coded.lines,
				     .boot = boot ?: bs_state.boot,
				     .totals = reader.totals,
				     .costs = reader.costs,
				     .now = now,
				     .seen = seen,
				     .nr_seen = ARRAY_SIZE(seen) };
	bs_start_coded(&coded, out, bs_find_text);

	put_description(&d);
	for_each_extent(extent) {
		if (leaves_pages) {
			leave_ring(extent);
			continue;
		}
		bs_rewind(&cursor, extent);
		while (!out->closed && bs_copy_page(&cursor, extent->cpu))
			bs_put_coded_page(&coded, extent->cpu->id,
					  &cursor.copy);
	}
	put_description(&d);
	bs_end_lines(&coded.lines);
	bs_end_reading(&reader);
}

void bs_dump_packed(struct bs_out *out, const struct bs_boot *boot)
{
	dump(out, boot, false);
}

void bs_dump_or_leave(struct bs_out *out, const struct bs_boot *boot,
		      bool leaves_pages)
{
	dump(out, boot, leaves_pages);
}
