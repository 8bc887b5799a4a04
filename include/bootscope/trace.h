/* SPDX-License-Identifier: MIT */
/*
 * Setting the tracer up, steering it and reading it. Apart from the calls for
 * threads and interrupts, these are for one caller at a time. Those that take a
 * struct bs_error return 0, or -1 with the cause in it.
 */
#ifndef BOOTSCOPE_TRACE_H
#define BOOTSCOPE_TRACE_H

#include <bootscope/port.h>
#include <bootscope/sites.h>
#include <trace/cpu.h>
#include <trace/layout.h>
#include <trace/text.h>

#define BS_MIN_BUFFER_SIZE (2UL * BS_PAGE_SIZE)

/* Set-up. No site is patched before bs_start(). */
void bs_init(void);
void bs_init_thread(struct bs_thread *thread, u32 pid, const char *name,
		    void *stack, size_t stack_size);
void bs_add_cpu(struct bs_cpu *cpu, struct bs_thread *first_thread);
void bs_start(void);
void bs_set_frequency(u64 hz);
/* Moves a CPU's newest records to @memory. The old buffer is then unused. */
void bs_set_buffer(struct bs_cpu *cpu, void *memory, size_t size);
/* Never again patches code in this range. */
void bs_forget_code(const void *start, const void *end);

/* With interrupts masked, and for bs_switch() no traced call until the switch. */
void bs_switch(struct bs_thread *next);
void bs_exit_thread(void);
void bs_enter_trap(struct bs_context *context);
void bs_leave_trap(struct bs_context *context);
void bs_set_in_irq(bool in_irq);
/* Keeps this thread out of the trace. Returns the previous setting. */
bool bs_mute(bool muted);

int bs_set_tracer(const char *name, struct bs_error *error);
const char *bs_tracer_name(void);
void bs_show_tracers(struct bs_out *out);
bool bs_is_recording(void);
/* While paused, the function tracers' sites are nops. */
void bs_pause_functions(bool paused);
void bs_set_max_depth(unsigned int depth);
unsigned int bs_max_depth(void);
void bs_set_threshold(u64 ns);
u64 bs_threshold(void);
void bs_set_cpu_mask(u64 mask);
u64 bs_cpu_mask(void);
int bs_set_clock(const char *name, struct bs_error *error);
void bs_show_clocks(struct bs_out *out);

extern const char *const bs_option_names[BS_NR_OPTIONS];
/* A list of names, each with "no" in front to clear it. */
int bs_set_options(const char *list, struct bs_error *error);
void bs_set_option(enum bs_option option, bool on);
bool bs_option(enum bs_option option);

enum bs_set {
	BS_SET_FILTER,
	BS_SET_NOTRACE,
	BS_SET_GRAPH_FILTER,
	BS_SET_GRAPH_NOTRACE,
	BS_SET_STACK_FILTER,
	BS_NR_SETS
};

/* A list of globs, with ! to remove. BS_SET_FILTER also takes triggers. */
int bs_write_set(enum bs_set set, const char *list, bool append,
		 struct bs_error *error);
/* Has an empty filter stand for no function instead of all. */
void bs_restrict_set(enum bs_set set);
void bs_show_set(enum bs_set set, struct bs_out *out);
void bs_show_functions(struct bs_out *out);

/* A list of event, system or system:event globs, with ! to turn them off. */
int bs_write_events(const char *list, bool append, struct bs_error *error);
void bs_show_events(struct bs_out *out, bool only_enabled);
extern const struct bs_event_type_info bs_events_start[], bs_events_end[];

/* A named span of the boot, made of steps. */
struct bs_stage {
	const char *name;
	u64 start, end;
	unsigned int steps;
	const void *first, *last;
};

struct bs_step {
	const void *function;
	u64 start, end; /* the end is 0 until it returns */
	int result;
};

struct bs_boot {
	struct bs_stage *stages;
	struct bs_step *steps;
	unsigned int nr_stages, nr_steps;
};

void bs_begin_stage(struct bs_stage *stage, const char *name, bool record);
void bs_end_stage(struct bs_stage *stage, bool record);
void bs_show_stages(struct bs_out *out, const struct bs_stage *stages,
		    unsigned int count);

static __always_inline void bs_stage_step(struct bs_stage *stage,
					  const void *function)
{
	if (!stage->steps++)
		stage->first = function;
	stage->last = function;
}

bool bs_has_records(void);
void bs_clear(void);
/* Prints the records; it stops early if @out is marked closed. */
void bs_dump_text(struct bs_out *out);
void bs_dump_packed(struct bs_out *out, const struct bs_boot *boot);
/* Prints and removes those written so far. */
void bs_drain_text(struct bs_out *out);

void bs_set_stack_tracer(bool on);
bool bs_stack_tracer_on(void);
unsigned long bs_stack_max(void);
void bs_set_stack_max(unsigned long bytes);
/* The most that any stack has held, whatever the maximum was set to since. */
unsigned long bs_stack_peak(void);
/* This thread's peak since the previous call. */
unsigned long bs_stack_span(void);
void bs_show_deepest_stack(struct bs_out *out);
/* From @context, or if that is NULL from the caller. */
void bs_show_backtrace(struct bs_out *out, const struct bs_context *context);

/* @module, unless NULL, applies to commands that name none. */
int bs_debug_query(const char *query, const char *module,
		   struct bs_error *error);
void bs_show_debug_sites(struct bs_out *out);

#endif
