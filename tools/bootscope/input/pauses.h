/* SPDX-License-Identifier: MIT */
/* The times that a program spent writing its stream, which are taken out of its clock. */
#ifndef BOOTSCOPE_INPUT_PAUSES_H
#define BOOTSCOPE_INPUT_PAUSES_H

#include <trace/format/record.h>

struct pauses {
	struct pause {
		u64 end;
		u64 total; /* of this one and all before it */
	} * at;
	size_t count, room;
};

void add_pause(struct pauses *pauses, u64 end, u64 total);
/* What a clock that stood still in each pause would have read at @time. */
u64 without_pauses(const struct pauses *pauses, u64 time);
void remove_pauses(const struct pauses *pauses, struct bs_page *page);

#endif
