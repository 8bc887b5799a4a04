/* SPDX-License-Identifier: MIT */
/* Events as text, in Linux's layouts. Builds for the guest and for the host. */
#ifndef TRACE_LAYOUT_H
#define TRACE_LAYOUT_H

#include <trace/format/decode.h>
#include <trace/format/symbols.h>
#include <trace/format/backtrace.h>
#include <trace/format/layout_line.h>

struct bs_totals {
	u64 kept, overwritten, dropped, too_deep;
};

#define BS_SHOWN_THREADS 32

/* What the graph has shown since its last header. */
struct bs_shown {
	struct bs_line line;
	u32 symbol_hints[256]; /* where addresses like this one were found */

	struct bs_shown_cpu {
		bool seen, in_irq;
		u32 irq_depth;
		struct bs_context_record context;
	} cpus[BS_MAX_CPUS];

	/* Those that have open calls, as far as there is room. */
	struct bs_shown_thread {
		u64 spent; /* picoseconds that its records have cost so far */
		u32 cpu;
		/* With the depth after its last call. */
		struct bs_context_record context;
		struct {
			u32 stamp;
			u32 ip; /* until it ends, or may have ended unseen */
			u64 spent;
		} open[BS_MAX_DEPTH];
	} threads[BS_SHOWN_THREADS];
};

struct bs_layout {
	struct bs_out *out;
	struct bs_shown *shown;
	const struct bs_symtab *images;
	u64 hz;
	unsigned int depth; /* that calls were followed to */
	const char *tracer;
	bool graph;
	unsigned long options; /* BIT(enum bs_option) */
	unsigned int nr_cpus;
	u64 costs[BS_NR_COSTS]; /* in picoseconds */
	bool skips_calls; /* which takes time, and leaves no record to charge */
	u64 epoch; /* the counter value that is shown as time 0 */
	bool count_events; /* show ordinals instead of times */
	u64 ordinal;
	const struct bs_failure *failure; /* or NULL */
};

void bs_print_header(struct bs_layout *layout, const struct bs_totals *totals);
void bs_print_lost(struct bs_layout *layout, unsigned int cpu, u64 count);
/* @exit is given when @event is an entry that nothing separates from it. */
void bs_print_event(struct bs_layout *layout, const struct bs_event *event,
		    const struct bs_event *exit);

/* For an event that is not shown, so that net times still leave its cost out. */
void bs_charge_event(struct bs_layout *layout, const struct bs_event *event);
/* After a failure, marks each call that was shown to begin and not to end. */
void bs_print_open_calls(struct bs_layout *layout);

void bs_print_backtrace(struct bs_out *out, const struct bs_symtab *images,
			const char *indent, const struct bs_stack_row *rows,
			unsigned int count);
void bs_print_stack(struct bs_out *out, const struct bs_symtab *images,
		    const struct bs_backtrace *trace);
/* In picoseconds. */
u64 bs_event_cost(const struct bs_layout *layout, const struct bs_event *event);

/* Shared by the two layouts. */
/* It also forgets what was shown before. */
void bs_print_graph_columns(struct bs_layout *layout);
void bs_print_graph_event(struct bs_layout *layout,
			  const struct bs_event *event,
			  const struct bs_event *exit);
void bs_forget_open_calls(struct bs_layout *layout, unsigned int cpu);
/* The function that a record made at @time has as @ip. */
void bs_print_function(struct bs_layout *layout, u32 ip, u64 time);
void bs_print_timestamp(struct bs_layout *layout, u64 time);
void bs_print_arguments(struct bs_out *out, const struct bs_symtab *image,
			const u32 *signature, const struct bs_event *entry);
void bs_print_message(struct bs_out *out, const struct bs_symtab *images,
		      const struct bs_event *event);
void bs_print_stack_event(struct bs_layout *layout,
			  const struct bs_event *event, const char *separator);

#endif
