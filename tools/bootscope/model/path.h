/* SPDX-License-Identifier: MIT */
/* What the end of the boot waited for. */
#ifndef TOOLS_BOOTSCOPE_MODEL_PATH_H
#define TOOLS_BOOTSCOPE_MODEL_PATH_H

#include <tools/bootscope/model/calls.h>

/* A stretch of the path that stays on one thread. */
struct leg {
	const struct boot *program;
	u32 pid;
	const char *name;
	u64 start, end;
	struct off_time off;
	const struct absence *
		wakes; /* the wait of the next leg's thread, which it ends; or NULL */
	ARRAY(struct share {
		size_t function;
		u64 ticks;
		const struct absence *
			absence; /* the first of its waits; NULL for its work */
	})
	shares; /* the largest first */
};

struct path {
	ARRAY(struct leg) legs; /* in the order of time */
};

void find_path(const struct boot *boot, struct path *path);
void free_path(struct path *path);

#endif
