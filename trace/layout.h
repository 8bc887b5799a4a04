/* SPDX-License-Identifier: MIT */
/* Events as text, in Linux's layouts. Builds for the guest and for the host. */
#ifndef TRACE_LAYOUT_H
#define TRACE_LAYOUT_H

#include <trace/decode.h>
#include <trace/text.h>
#include <trace/unwind.h>

#define BS_LAYOUT_THREADS 32

enum bs_option {
	BS_OPT_OVERWRITE,
	BS_OPT_RETVAL,
	BS_OPT_RETVAL_HEX,
	BS_OPT_ARGS,
	BS_OPT_TAIL,
	BS_OPT_ABSTIME,
	BS_OPT_PROC,
	BS_OPT_CPU,
	BS_OPT_DURATION,
	BS_OPT_OVERHEAD,
	BS_OPT_IRQS,
	BS_OPT_NET_TIME,
	BS_NR_OPTIONS
};

struct bs_totals {
	u64 kept, overwritten, dropped, too_deep;
};

struct bs_layout {
	struct bs_out *out;
	const char *tracer;
	bool graph;
	unsigned long options; /* BIT(enum bs_option) */
	unsigned int nr_cpus;
	u64 costs[BS_NR_COSTS]; /* in picoseconds */
	bool skips_calls; /* which takes time, and leaves no record to charge */
	u64 epoch; /* the counter value that is shown as time 0 */
	bool count_events; /* show ordinals instead of times */
	u64 ordinal;

	struct bs_layout_cpu {
		bool seen, in_irq;
		u32 irq_depth;
		struct bs_context_record context;
	} cpus[BS_MAX_CPUS];

	/* A cache, by pid, of the entries that have been shown. */
	struct bs_layout_thread {
		u64 spent; /* picoseconds that its records have cost so far */
		struct {
			u32 stamp;
			u64 spent;
		} open[BS_MAX_DEPTH];
	} threads[BS_LAYOUT_THREADS];
};

void bs_print_header(struct bs_layout *layout, const struct bs_totals *totals);
void bs_print_lost(struct bs_layout *layout, unsigned int cpu, u64 count);
/* @exit is given when @event is an entry that nothing separates from it. */
void bs_print_event(struct bs_layout *layout, const struct bs_event *event,
		    const struct bs_event *exit);

void bs_print_stack(struct bs_out *out, const struct bs_backtrace *trace);
/* In picoseconds. */
u64 bs_event_cost(const struct bs_layout *layout, const struct bs_event *event);

/* Shared by the two layouts. */
void bs_print_graph_columns(struct bs_layout *layout);
void bs_print_graph_event(struct bs_layout *layout,
			  const struct bs_event *event,
			  const struct bs_event *exit);
void bs_print_timestamp(struct bs_layout *layout, u64 time);
void bs_print_message(struct bs_out *out, const struct bs_event *event);

#endif
