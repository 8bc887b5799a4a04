/* SPDX-License-Identifier: MIT */
/* Reading the rings. Whoever reads brings the memory for it. */
#ifndef TRACE_READER_H
#define TRACE_READER_H

#include <trace/dump/describe.h>
#include <trace/format/merge.h>

/* Where a ring stood when the reading began. */
struct bs_extent {
	struct bs_cpu *cpu;
	u32 seq, end_seq, end_words;
	u64 wanted, end_ordinal;
};

struct bs_reader {
	u64 costs[BS_NR_COSTS]; /* measured again once the first is cleared */
	unsigned int nr_cpus;
	struct bs_totals totals;
	struct bs_extent extents[BS_MAX_CPUS];
	bool was_muted;
};

void bs_begin_reading(struct bs_reader *reader);
/* After that, if bs_has_snapshot(). */
void bs_turn_to_snapshot(struct bs_reader *reader);
void bs_rewind(struct bs_cursor *cursor, const struct bs_extent *extent);
bool bs_copy_page(struct bs_cursor *cursor, const struct bs_cpu *cpu);
void bs_end_reading(const struct bs_reader *reader);

/* cost.c: in picoseconds, under the current settings. */
void bs_measure_costs(u64 costs[BS_NR_COSTS]);

#endif
