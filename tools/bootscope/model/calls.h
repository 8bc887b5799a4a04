/* SPDX-License-Identifier: MIT */
/* A boot's events in time order, and the calls that they make up. */
#ifndef BOOTSCOPE_MODEL_CALLS_H
#define BOOTSCOPE_MODEL_CALLS_H

#include <tools/bootscope/model/boot.h>

struct call {
	const struct thread *thread;
	size_t function;
	size_t callers; /* how many are open; they lie just before it in memory */
	u64 ordinal; /* among the entries */
	u64 start, end, value;
	u64 ns, self_ns;
	u64 spent_before, children_ns;
	u32 ip, depth, cpu;
	bool in_irq, entered, returned;
	u64 mark[3]; /* the walker's own */
};

/* A walker puts this first in a struct of its own. Any callback may be NULL. */
struct walk {
	const struct boot *boot;
	/* @parent may be NULL. */
	void (*enter)(struct walk *walk, struct call *call,
		      struct call *parent);
	void (*leave)(struct walk *walk, struct call *call,
		      struct call *parent);
	/* Every event, before either of the above. @exit comes with a leaf's entry. */
	void (*event)(struct walk *walk, const struct bs_event *event,
		      const struct bs_event *exit);
	void (*lost)(struct walk *walk, unsigned int cpu, u64 count);

	/* Where the walk is. */
	const struct boot *program;
	const struct thread *thread;
};

void walk_calls(struct walk *walk);

/* The negative errno that a call returned, by its type, or 0. */
int call_error(const struct boot *boot, const struct call *call);

struct profile {
	size_t function;
	u64 calls, self_ns, total_ns;
};

/* One row for each function, and one for the unknown. */
struct profile *make_profile(const struct boot *boot);

#endif
