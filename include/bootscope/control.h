/* SPDX-License-Identifier: MIT */
/*
 * Setting the tracer up, steering it and reading it. Apart from the calls for
 * threads and interrupts, these are for one caller at a time. Those that take a
 * struct bs_error return 0, or -1 with the cause in it.
 */
#ifndef BOOTSCOPE_CONTROL_H
#define BOOTSCOPE_CONTROL_H

#include <bootscope/types.h>

/*
 * Starting with one buffer: at any privilege, and whichever way calls come in.
 */

#define BS_MIN_PORT_BUFFER_SIZE 40960 /* unless the depth is given */
#define BS_MAX_STAGES 32

struct bs_cpu;
struct bs_event_type_info;
struct bs_thread;

enum bs_tracer {
	BS_TRACE_GRAPH,
	BS_TRACE_FUNCTION,
	BS_TRACE_NOTHING,
	BS_TRACE_PROFILE
};

struct bs_setup {
	bs_size size; /* of bs_port_buffer */
	bs_u64 hz; /* the counter's rate */
	const char *name; /* of this program */
	const char *earlier; /* of what ran before it, untraced; or NULL */
	enum bs_tracer tracer;
	unsigned int depth; /* that calls are followed to; 0 is 256, the most */
	unsigned int cpus; /* that bs_port_cpu() tells apart; 0 is 1 */
	/* That can have calls open, beyond one for each CPU. */
	unsigned int threads;
	bs_bool stream; /* each page that fills goes to bs_port_write() at once */
};

/* Starts tracing. Returns -1 if bs_port_buffer is missing, or too small for @setup or for the calls that are open. */
int bs_trace(const struct bs_setup *setup);

/* Ends the current stage of the boot, and begins one. NULL only ends it. */
void bs_stage(const char *name);
/* Leaves calls on any other stack untraced: other CPUs', threads', handlers'. */
void bs_set_stack(const void *start, bs_size size);
/* Ends the current stage, and sends the packed dump to bs_port_write(). */
void bs_dump(void);
/* The same, in more lines, but without the coder's code and memory. */
void bs_dump_raw(void);

/*
 * For a scheduler, with no traced call between the notice and the switch. Any
 * number can name a thread, and bs_trace()'s caller is thread 1.
 */
void bs_thread_switch(bs_u32 id);
/* A switch to this CPU's idle thread. */
void bs_thread_idle(void);
/* Optional. Unless @stack_size is 0, it also says where the thread's stack is. */
void bs_thread_name(bs_u32 id, const char *name, const void *stack,
		    bs_size stack_size);
/* Its number may then be used again. If it is running, it is about to switch. */
void bs_thread_end(bs_u32 id);

/*
 * Optional, for the critical path and deadlocks. The running thread is about to block
 * on a @kind of thing, such as "mutex", or "sleep" for time to pass. Thread @owner holds it.
 */
#define BS_NO_OWNER (-1LL)
void bs_thread_wait(const char *kind, const char *name, long long owner);
/* The running thread has started @id, or has ended its wait. */
void bs_thread_wake(bs_u32 id);
/* A timer or a device has. */
void bs_thread_ready(bs_u32 id);

/*
 * Has the tracer mask interrupts while it works, so that it turns no handler away
 * and is never preempted. A preemptive scheduler needs this. Both functions must
 * be BS_NOTRACE, and keep to the rules for bs_port_cpu().
 */
void bs_mask_with(unsigned long (*mask)(void),
		  void (*unmask)(unsigned long flags));

/*
 * Starting piece by piece, for a kernel that keeps the tracer's state beside its
 * own CPUs and threads. The tracer then masks interrupts itself.
 */

/* The room to set aside for each of these, aligned to 8 bytes. */
#define BS_STATE_SIZE 2048 /* at bs_port_buffer, if the port has one */
#define BS_CPU_SIZE 10240
#define BS_THREAD_SIZE 10496
#define BS_MIN_BUFFER_SIZE 8192UL

/* Set-up. No site is patched before bs_start(). */
void bs_init(void);
void bs_init_thread(struct bs_thread *thread, bs_u32 pid, const char *name,
		    void *stack, bs_size stack_size);
void bs_add_cpu(struct bs_cpu *cpu, struct bs_thread *first_thread);
void bs_start(void);

/* With interrupts masked, and for bs_switch() no traced call until the switch. */
void bs_switch(struct bs_thread *next);
void bs_exit_thread(void);

/*
 * After either start.
 */

/* Lends the tracer this CPU's %gs, tpidr_el1, r13 or tp, to find @cpu by. */
void bs_use_cpu(struct bs_cpu *cpu);
struct bs_cpu *bs_nth_cpu(unsigned int number);
/* Moves a CPU's newest records to @memory. The old buffer is then unused. */
void bs_set_buffer(struct bs_cpu *cpu, void *memory, bs_size size);
/* Never again patches code in this range. */
void bs_forget_code(const void *start, const void *end);
/* These let a backtrace pass through a trap's entry. */
void bs_enter_trap(struct bs_context *context);
void bs_leave_trap(struct bs_context *context);

/*
 * Modules, whose sites are patched. Each is loaded twice, within 2 GiB above the
 * program: the @copy never runs, but has the names and the message sites, which a
 * trace needs for longer than the code.
 */
#define BS_MODULE_SIZE 512 /* aligned to 8 bytes, and cleared */

struct bs_module;
struct bs_module_tables;

/* One that was removed can be added again, if nothing has had its addresses since. */
void bs_add_module(struct bs_module *module, const char *name,
		   const struct bs_module_tables *tables,
		   const struct bs_module_tables *copy);
/* Then its code can be freed. */
void bs_remove_module(struct bs_module *module);
/* After each of those: applies the filters that name it, or drops its triggers. */
void bs_filter_module(struct bs_module *module);
/* Whether another module would be mistaken for this removed one, at its addresses. */
bs_bool bs_module_keeps_addresses(const struct bs_module *module);
/* False while the trace may mention it. Afterwards it and its copy can be freed. */
bs_bool bs_forget_module(struct bs_module *module);

/* Writes with bs_port_write(). */
extern struct bs_out bs_console;

void bs_set_frequency(bs_u64 hz);
/* 0 while the rate is not known. */
bs_u64 bs_ticks_to_ns(bs_u64 ticks);
void bs_set_names(const char *program, const char *earlier);
/* Around the traced part of an interrupt handler. These nest. */
void bs_set_in_irq(bs_bool in_irq);
/* Keeps this thread out of the trace. Returns the previous setting. */
bs_bool bs_mute(bs_bool muted);

int bs_set_tracer(const char *name, struct bs_error *error);
const char *bs_tracer_name(void);
void bs_show_tracers(struct bs_out *out);
bs_bool bs_is_recording(void);
struct bs_message_site;
struct bs_event_type_info;

/* Records a text in parts of up to 3,987 bytes, where bs_text() cuts at 1,019. */
void bs_mark(const struct bs_message_site *site, const char *text);
/* Whether the graph tracer is on, with no filter or threshold. */
bs_bool bs_graphs_all_calls(void);
/* While paused, the function tracers' sites are nops. */
void bs_pause_functions(bs_bool paused);
void bs_set_max_depth(unsigned int depth);
unsigned int bs_max_depth(void);
void bs_set_threshold(bs_u64 ns);
bs_u64 bs_threshold(void);
void bs_set_cpu_mask(bs_u64 mask);
bs_u64 bs_cpu_mask(void);
int bs_set_clock(const char *name, struct bs_error *error);
void bs_show_clocks(struct bs_out *out);

extern const char *const bs_option_names[BS_NR_OPTIONS];
/* A list of names, each with "no" in front to clear it. */
int bs_set_options(const char *list, struct bs_error *error);
void bs_set_option(enum bs_option option, bs_bool on);
bs_bool bs_option(enum bs_option option);

enum bs_set {
	BS_SET_FILTER,
	BS_SET_NOTRACE,
	BS_SET_GRAPH_FILTER,
	BS_SET_GRAPH_NOTRACE,
	BS_SET_STACK_FILTER,
	BS_NR_SETS
};

struct bs_function {
	const char *name;
	const void *address;
	unsigned char state[2]; /* the tracer's */
};
/* clang-format off */
#define BS_FUNCTION(function) { #function, (const void *)(function), { 0 } }
/* clang-format on */

/* In an image without tables, lets filters name these. The array must be static. */
void bs_name_functions(struct bs_function *functions, unsigned int count);
/* A list of globs, with ! to remove. BS_SET_FILTER also takes triggers. */
int bs_write_set(enum bs_set set, const char *list, bs_bool append,
		 struct bs_error *error);
/*
 * These functions are not run, and return @result: on their @nth call, or for 0 on all.
 * Unless @module is NULL, it is only that module's.
 */
int bs_fail_function(const char *glob, const char *module, int result,
		     unsigned int nth, struct bs_error *error);
/* Unless it is NULL, each call goes through C, and is traced only if that says so. */
void bs_choose_threads(bs_bool (*traces_this_thread)(void));

/* A trigger that the port adds. It runs untraced, with interrupts masked, in any function. */
struct bs_action {
	const char *name; /* NULL ends the list */
	bs_u32 count; /* of turns unless one is given; 0 for no limit */
	void (*run)(int argument);
	/* If it takes one: moves *@text past it. Returns 0 or -1. */
	int (*parse)(const char **text, bs_size *size, int *argument,
		     struct bs_error *error);
	void (*show)(struct bs_out *out, int argument);
	/* If it can tell: whether run() would change nothing, and so takes no turn. */
	bs_bool (*is_done)(int argument);
};

/* Call it before the first trigger is set. */
void bs_set_actions(const struct bs_action *actions);
bs_bool bs_has_trigger(const struct bs_action *action, int argument);

/* For an event with BS_GATE_ASKS: the site to record it as, or NULL to leave it out. */
typedef struct bs_message_site *bs_admit_fn(struct bs_message_site *site,
					    const bs_u64 *args);
void bs_admit_events_with(bs_admit_fn *admit);
bs_bool bs_event_is_on(const struct bs_event_type_info *event);
/* Gives it BS_GATE_SOFT or takes that away, and leaves it on or off. */
void bs_soften_event(const struct bs_event_type_info *event, bs_bool soft);

/* Room for a CPU's snapshot: a page more than its ring. With NULL it has none. Either empties it. */
void bs_set_snapshot(struct bs_cpu *cpu, void *memory, bs_size size);
/* Moves all records there, in place of the last snapshot's. */
void bs_take_snapshot(void);
bs_bool bs_has_snapshot(void); /* one that is not empty */
bs_bool bs_is_being_read(void);
/* Once it has one: as bs_dump_text() and bs_dump_packed(). */
void bs_show_snapshot(struct bs_out *out);
void bs_dump_snapshot(struct bs_out *out, const struct bs_boot *boot);

/* Has an empty filter stand for no function instead of all. */
void bs_restrict_set(enum bs_set set);
void bs_show_set(enum bs_set set, struct bs_out *out);
void bs_show_functions(struct bs_out *out);

/* Of the function that @address is in; NULL if no table has it. */
const char *bs_function_name(const void *address);
/* Where its instructions begin. Unlike a descriptor, that still names it once its module has gone. */
const void *bs_function_code(const void *function);
/* In the layout of /proc/kallsyms. */
void bs_show_symbols(struct bs_out *out);

/* A list of event, system or system:event globs, with ! to turn them off. */
int bs_write_events(const char *list, bs_bool append, struct bs_error *error);
/* The same for @count of one image's, where a word need not match. */
void bs_write_some_events(const char *list,
			  const struct bs_event_type_info *first,
			  unsigned int count);
void bs_show_events(struct bs_out *out, bs_bool only_enabled);
/* The program's, and then those of each module. NULL begins and ends the list. */
const struct bs_event_type_info *bs_next_event(
	const struct bs_event_type_info *event);

/* Says where a memory image, or a dump that is given none, has the stages. */
void bs_set_boot(const struct bs_boot *boot);
void bs_begin_stage(struct bs_stage *stage, const char *name, bs_bool record);
void bs_end_stage(struct bs_stage *stage, bs_bool record);
/* NULL stands for the stages of bs_stage() or bs_set_boot(). */
void bs_show_stages(struct bs_out *out, const struct bs_stage *stages,
		    unsigned int count);

static inline __attribute__((__always_inline__)) void bs_stage_step(
	struct bs_stage *stage, const void *function)
{
	if (!stage->steps++)
		stage->first = function;
	stage->last = function;
}

bs_bool bs_has_records(void);
void bs_clear(void);
/* Prints the records; it stops early if @out is marked closed. */
void bs_dump_text(struct bs_out *out);
void bs_dump_packed(struct bs_out *out, const struct bs_boot *boot);
/* The same; but it may only say where the pages are, which must then stay as they are. */
void bs_dump_or_leave(struct bs_out *out, const struct bs_boot *boot,
		      bs_bool leaves_pages);
/* Prints and removes those written so far. */
void bs_drain_text(struct bs_out *out);
/* Counter ticks that dumps have taken so far, for a watchdog to leave out. */
bs_u64 bs_dump_ticks(void);

/* For the boot's end: unlike bs_set_recording(), it tells no reader that calls are missing. */
void bs_end_recording(void);

/*
 * Stops recording, and has every later dump begin with @cause and a backtrace
 * from @context, or if that is NULL from the caller. The first call wins.
 */
void bs_note_failure(const char *cause, const struct bs_context *context);
/* Prints that backtrace. */
void bs_show_failure(struct bs_out *out);
/* For after a dump has faulted: the next reads no message's format. */
void bs_distrust_messages(void);

/* Checksums the rings from now on, so that they can be read after a reset. */
void bs_persist(void);
/* Before a reset that is asked for: checksums and writes back all the rest. */
void bs_prepare_reset(void);

enum bs_recovery { BS_RECOVERED, BS_COLD, BS_FOREIGN, BS_DAMAGED };

/*
 * Before bs_init(): looks for the previous boot's trace. If it is there, it can
 * be dumped, on @thread, until bs_init() is called.
 */
enum bs_recovery bs_recover(struct bs_thread *thread);

/* A profile beside the records. A CPU's table takes 32 bytes a function, and 32 more. */
void bs_set_profile_buffer(struct bs_cpu *cpu, void *memory, bs_size size);
/* Turning it on empties the tables. */
void bs_set_profiling(bs_bool on);
bs_bool bs_is_profiling(void);
/* In the layout of trace_stat/function0. */
void bs_show_profile(struct bs_out *out, const struct bs_cpu *cpu);

void bs_set_stack_tracer(bs_bool on);
bs_bool bs_stack_tracer_on(void);
unsigned long bs_stack_max(void);
void bs_set_stack_max(unsigned long bytes);
/* The most that any stack has held, whatever the maximum was set to since. */
unsigned long bs_stack_peak(void);
unsigned long bs_thread_stack_peak(const struct bs_thread *thread);
/* This thread's peak since the previous call. */
unsigned long bs_stack_span(void);
void bs_show_deepest_stack(struct bs_out *out);
/* From @context, or if that is NULL from the caller. */
void bs_show_backtrace(struct bs_out *out, const struct bs_context *context);
/* Of a thread that is not running, from where it stopped. */
void bs_show_thread_backtrace(struct bs_out *out,
			      const struct bs_thread *thread,
			      const struct bs_context *context);

/* @module, unless NULL, applies to commands that name none. */
int bs_debug_query(const char *query, const char *module,
		   struct bs_error *error);
void bs_show_debug_sites(struct bs_out *out);

/*
 * bs_trace() is a macro too, which links only what @setup asks for, as far as the
 * compiler can see. The function refuses several CPUs, a stream and a profile.
 */
int bs_trace_with(const struct bs_setup *setup, void (*use)(void),
		  void (*add_cpu)(struct bs_cpu *, struct bs_thread *));
void bs_use_stream(void);
void bs_use_profile(void);

static inline __attribute__((__always_inline__)) BS_NOTRACE int
bs_trace_as_asked(const struct bs_setup *setup)
{
	return bs_trace_with(setup,
			     setup->tracer == BS_TRACE_PROFILE ?
				     bs_use_profile :
			     setup->stream ? bs_use_stream :
					     0,
			     setup->cpus > 1 ? bs_add_cpu : 0);
}
#define bs_trace(...) bs_trace_as_asked(__VA_ARGS__)

#endif
