/* SPDX-License-Identifier: MIT */
/* A boot's events in time order, and the calls that they make up. */
#ifndef BOOTSCOPE_MODEL_CALLS_H
#define BOOTSCOPE_MODEL_CALLS_H

#include <tools/bootscope/model/boot.h>

enum ending {
	STILL_OPEN, /* when the dump was made */
	RETURNED,
	ABANDONED,
	CUT_OFF, /* it ends where the trace loses sight of it */
};

struct call {
	const struct thread *thread;
	size_t function;
	size_t callers; /* how many are open; they lie just before it in memory */
	u64 ordinal; /* in the order that calls are met */
	u64 start, end, value;
	u64 ns, self_ns;
	u64 recorded_start, spent_before, children_ns;
	u32 ip, recorded_ip, depth, cpu;
	u32 gaps; /* in the records of its callees, so far */
	enum ending ending;
	bool in_irq;
	bool entered; /* or else it is known only by its exit */
	u64 mark[4]; /* the walker's own */
};

/* A walker puts this first in a struct of its own. Any callback may be NULL. */
struct walk {
	const struct boot *boot;
	/* Calls always nest. @parent is the nearest caller that is known, or NULL. */
	void (*enter)(struct walk *walk, struct call *call,
		      struct call *parent);
	void (*leave)(struct walk *walk, struct call *call,
		      struct call *parent);
	/* Before the event's own call enters or leaves. @exit comes with a leaf's entry. */
	void (*event)(struct walk *walk, const struct bs_event *event,
		      const struct bs_event *exit);
	void (*lost)(struct walk *walk, unsigned int cpu, u64 count);
	/*
	 * If there are these rows, the walk adds each call to them. The callbacks
	 * are then spared most of the entries and exits that are in order.
	 */
	struct profile *totals;
	bool wants_quiet; /* see bs_is_quiet() */

	/* Where the walk is. */
	const struct boot *program;
	const struct thread *thread;
	const struct call *innermost; /* of that thread, or NULL */
	u64 calls, clock_steps; /* met so far */
	u64 last_time; /* of any event, once it is over */
};

void walk_calls(struct walk *walk);

/* Whether nothing unknown stands between @call and @parent, or the thread if that is NULL. */
bool is_direct(const struct call *call, const struct call *parent);
/* In a program that lists no initcalls, the two outermost levels of calls do. */
bool stands_for_initcall(const struct boot *program, const struct call *call);

/* One row for each function, and one for the unknown. */
struct profile *make_profile(const struct boot *boot);

#endif
