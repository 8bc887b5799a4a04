/* SPDX-License-Identifier: MIT */
/* The anchors in a memory image. */
#ifndef BOOTSCOPE_INPUT_ANCHOR_H
#define BOOTSCOPE_INPUT_ANCHOR_H

#include <tools/bootscope/input/memory.h>
#include <trace/format/anchor.h>

#define MAX_ANCHORS 8

struct found {
	struct bs_anchor anchor; /* in this machine's byte order */
	bool is_swapped; /* the guest has the other */
	u64 offset, init_time;
};

/* Returns how many there are. Sets *@problem if one of them cannot be used. */
size_t find_anchors(struct memory *memory, struct found found[MAX_ANCHORS],
		    const char **problem);

#endif
