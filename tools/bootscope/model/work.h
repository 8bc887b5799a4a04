/* SPDX-License-Identifier: MIT */
/* Functions' times, with waiting told from work, for a boot or a part of one. */
#ifndef TOOLS_BOOTSCOPE_MODEL_WORK_H
#define TOOLS_BOOTSCOPE_MODEL_WORK_H

#include <tools/bootscope/model/calls.h>

/* Calls that begin in a span of time, on some threads, within some functions. */
struct scope {
	u64 start, end;
	bool *threads, *functions; /* or NULL for all */
};

struct work {
	size_t function;
	u64 calls, self_ns, total_ns;
	u64 work_ns; /* its self time on a CPU */
	u64 ready_ns, asleep_ns; /* of its total */
};

struct wait {
	const struct life *life;
	size_t function;
	const struct absence *first;
	u64 count, asleep_ns, ready_ns;
};

struct workload {
	struct work *rows; /* for each function, the most work first */
	ARRAY(struct wait) waits; /* the longest first */
	/* If the scope has functions: each other function's calls of those, and from those. */
	struct work *callers, *callees;
};

/* @scope is NULL for the whole boot. */
void weigh_work(const struct boot *boot, const struct scope *scope,
		struct workload *load);
void free_workload(struct workload *load);

#endif
