/* SPDX-License-Identifier: MIT */
/* Several CPUs' pages as one stream in time order. Guest and host share it. */
#ifndef TRACE_MERGE_H
#define TRACE_MERGE_H

#include <trace/format/decode.h>

/* A CPU's records are numbered, so that any gap among them can be counted. */
struct bs_cursor {
	unsigned int cpu;
	u32 seq, end_seq, end_words; /* for load() to keep its place with */
	u64 ordinal; /* of the next record to decode */
	u64 wanted; /* of the next record to hand out */
	u64 end_ordinal;
	u64 lost; /* just before @next */
	bool valid;
	struct bs_event next;
	struct bs_decoder decoder;
	struct bs_page copy;
};

struct bs_merge {
	unsigned int nr_cpus;
	struct bs_cursor *cursors[BS_MAX_CPUS];
	/* Fills @cursor->copy with its next page, if there is one. */
	bool (*load)(struct bs_merge *merge, struct bs_cursor *cursor);
	/* Looks a message's site up. */
	void (*describe)(struct bs_merge *merge, struct bs_event *event);
	/*
	 * @exit comes with an entry that nothing separates from it. Both may be
	 * changed. False stops.
	 */
	bool (*event)(struct bs_merge *merge, struct bs_event *event,
		      struct bs_event *exit);
	void (*lost)(struct bs_merge *merge, unsigned int cpu, u64 count);
};

void bs_merge(struct bs_merge *merge);

#endif
