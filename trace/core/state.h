/* SPDX-License-Identifier: MIT */
/* What the tracer's own files share. */
#ifndef TRACE_TRACER_H
#define TRACE_TRACER_H

#include <bootscope/trace.h>
#include <trace/format/anchor.h>
#include <trace/arch.h>
#include <trace/format/symbols.h>

/* Further bits of struct bs_site_state's sets. */
#define BS_SITE_TRIGGER BIT(BS_NR_SETS)
#define BS_SITE_GONE BIT(BS_NR_SETS + 1)

enum bs_clock {
	BS_CLOCK_LOCAL,
	BS_CLOCK_GLOBAL,
	BS_CLOCK_COUNTER,
	BS_CLOCK_UPTIME,
	BS_CLOCK_MONO
};

typedef void bs_visitor(void *arg, unsigned long pc, bool exact, size_t size);

/* What differs between patched sites and compiled-in calls. */
struct bs_mode {
	/* While frozen, these make the code follow the settings, or the keys. */
	void (*follow_settings)(void);
	void (*follow_keys)(void);
	/* In picoseconds, under the current settings. */
	void (*measure_costs)(u64 costs[BS_NR_COSTS]);
	/* Calls @visit for each frame, the innermost first. */
	void (*unwind)(const struct bs_context *context, bool from_caller,
		       bs_visitor *visit, void *arg);
};

/* It lies in bs_port_buffer, and holds no pointer into a program that moves. */
struct bs_globals {
	/* For compiled-in calls, which cannot count on masking interrupts. */
	unsigned long gate;
	unsigned long stack_start, stack_size;
	u32 recorded_hook; /* bs_recorded(bs_mcount_return), a short cut */

	struct bs_anchor anchor;

	/* From here to @sum, these change only while frozen. */
	bool started, paused, stack_tracer, persists;
	bool graph_in_c; /* no call may take the short way */
	unsigned int tracer; /* BS_HOOK_NONE, _FUNCTION or _GRAPH */
	unsigned int active_sets; /* BIT(enum bs_set) */
	unsigned int max_depth;
	unsigned long options;
	u64 threshold_ns, threshold;
	enum bs_clock clock;
	u64 init_time, hz;
	unsigned long base; /* where the image began when tracing did */
	long mode; /* from bs_image_start */
	unsigned long stack_max;
	unsigned int stack_epoch;
	unsigned long gone_start, gone_end;
	struct bs_cpu *cpus, *only_cpu;
	unsigned int nr_cpus;
	const struct bs_boot *boot;
	char name[BS_NAME_SIZE], earlier[BS_NAME_SIZE];
	char build_id[BS_BUILD_ID_SIZE];
	/* What a reader makes of the settings. */
	char tracer_name[BS_NAME_SIZE];
	u64 epoch;
	bool counts_events, skips_calls;
	u32 sum;

	bool recording, distrusts_messages, reset_was_asked;
	u64 dump_start, dump_ticks;
	struct bs_failure failure;
};

#define bs_state (*(struct bs_globals *)bs_port_buffer)
extern struct bs_globals bs_default_state;

/* Any other value, such as what cold RAM holds, means that tracing is off. */
#define BS_GATE_OPEN ((unsigned long)bs_port_buffer)
#define BS_GATE_BUSY (BS_GATE_OPEN + 1)

static __always_inline const struct bs_mode *bs_mode(void)
{
	return (const void *)((unsigned long)bs_image_start + bs_state.mode);
}

static __always_inline struct bs_cpu *bs_my_cpu(void)
{
	return bs_state.only_cpu ?: bs_this_cpu();
}

/* thread.c: keeps interrupt handlers out of this CPU's state, in either mode. */
unsigned long bs_hold(void);
void bs_release(unsigned long held);

/* Whether bs_hold() was called by an interrupt that arrived inside the tracer. */
static __always_inline bool bs_interrupted_tracer(unsigned long held)
{
	return bs_state.only_cpu && held == BS_GATE_BUSY;
}

#define bs_for_each_cpu(cpu) \
	for (struct bs_cpu *cpu = bs_state.cpus; cpu; cpu = cpu->next)

static __always_inline unsigned long bs_image_address(u32 offset)
{
	return (unsigned long)bs_image_start + offset;
}

static __always_inline u32 bs_image_offset(unsigned long address)
{
	return address - (unsigned long)bs_image_start;
}

/* How a record holds @address: as it was before any relocation. */
static __always_inline u32 bs_recorded(unsigned long address)
{
	return bs_image_offset(address) + bs_state.base;
}

/* When what is unfinished is taken to end. */
static __always_inline u64 bs_end_time(void)
{
	return *bs_state.failure.cause ? bs_state.failure.time : bs_counter();
}

static __always_inline bool bs_has_option(enum bs_option option)
{
	return bs_state.options & BIT(option);
}

static __always_inline bool bs_may_record(const struct bs_cpu *cpu)
{
	return READ_ONCE(bs_state.recording) && !cpu->excluded &&
	       !cpu->thread->muted;
}

/* The stack pointer that the hooked call returns with. */
static __always_inline unsigned long bs_frame_sp(const struct bs_frame *frame)
{
	return frame->sp + (frame->sp & 1) + BS_SP_BIAS;
}

/* The innermost open call that returns with @sp, or NULL. */
static __always_inline struct bs_frame *bs_find_frame(const struct bs_cpu *cpu,
						      unsigned long sp)
{
	for (struct bs_frame *frame = cpu->top; frame != cpu->thread->frames;
	     frame--)
		if (bs_frame_sp(frame) == sp)
			return frame;
	return NULL;
}

/* state.c: between these two, nothing else runs and no context is open. */
unsigned long bs_freeze(void);
void bs_thaw(unsigned long flags);
/* bs_thaw() does this. So must whatever takes long after a change, lest a reset come. */
void bs_publish_settings(void);
void bs_init_state(const struct bs_mode *mode);
extern const char bs_tracer_names[BS_HOOK_GRAPH + 1][BS_NAME_SIZE];
void bs_choose_tracer(unsigned int hook);
void bs_load_image(void);
void bs_init_cpu(struct bs_cpu *cpu, struct bs_thread *thread);

/* Makes a change that the traced code may have to follow. */
#define BS_CHANGE(statement)                        \
	do {                                        \
		unsigned long flags_ = bs_freeze(); \
                                                    \
		statement;                          \
		bs_mode()->follow_settings();       \
		bs_thaw(flags_);                    \
	} while (0)

/* anchor.c: says again where things are, as after a relocation. */
void bs_describe_memory(void);
void bs_read_build_id(char text[BS_BUILD_ID_SIZE]);

/* persist.c: these bring checksums up to date, for rings that persist. */
void bs_persist_page(struct bs_cpu *cpu, struct bs_page *page);
void bs_persist_settings(void);
u32 bs_settings_sum(void);
u32 bs_cpu_sum(const struct bs_cpu *cpu);

/* ring.c. For this CPU with interrupts masked, or for any while frozen. */
void bs_seal_frames(struct bs_cpu *cpu);
void bs_end_context(struct bs_cpu *cpu);
void bs_set_limits(struct bs_cpu *cpu);
bool bs_begin_context(struct bs_cpu *cpu, u64 now, size_t words);
u64 bs_records_written(const struct bs_cpu *cpu);
u64 bs_oldest_record(const struct bs_cpu *cpu);
void bs_consume(struct bs_cpu *cpu, u64 ordinal);
void bs_close_page(struct bs_cpu *cpu);
void bs_clear_ring(struct bs_cpu *cpu);

static __always_inline struct bs_page *bs_page(const struct bs_ring *ring,
					       u32 seq)
{
	return &ring->pages[seq % ring->nr_pages];
}

static __always_inline bool bs_has_room(const struct bs_cpu *cpu, u64 now,
					size_t words)
{
	return now < READ_ONCE(cpu->deadline) &&
	       (unsigned long)cpu->top + (unsigned long)cpu->head + words * 4 <
		       cpu->event_bound;
}

/*
 * Whether a record of @words may now be written at head. If not, it is lost.
 * The caller then calls bs_set_limits(), or the next record comes to C too.
 */
static __always_inline bool bs_make_room(struct bs_cpu *cpu, u64 now,
					 size_t words)
{
	return bs_has_room(cpu, now, words) ||
	       bs_begin_context(cpu, now, words);
}

/* Where the payload of a long record goes, once there is room. */
static __always_inline u32 *bs_payload(const struct bs_cpu *cpu)
{
	return cpu->head + BS_LONG_HEADER_WORDS;
}

/* Head moves last, so that a CPU that stops anywhere leaves only whole records. */
static __always_inline void bs_commit(struct bs_cpu *cpu, u32 *end)
{
	barrier();
	cpu->head = end;
}

static __always_inline void bs_commit_long(struct bs_cpu *cpu, u64 now,
					   enum bs_long_type type, size_t words)
{
	u32 *record = cpu->head;

	record[0] = (u32)now << BS_TAG_BITS | BS_TAG_LONG;
	record[1] = BS_LONG_HEADER(type, words);
	bs_commit(cpu, record + BS_LONG_HEADER_WORDS + words);
	cpu->tally += (type != BS_LONG_CONTEXT) << 16 |
		      (BS_LONG_HEADER_WORDS + words);
}

/* ring.c: all of these steps, and a copy. It holds the CPU itself. */
void bs_write_record(enum bs_long_type type, const u32 *payload, size_t words);

/* The time of a frame that is hooked only for the stack tracer. */
#define BS_NEVER_ENTERED (~0ULL)

/* graph.c. The entries return whether they pushed a frame, for the caller to hook. */
bool bs_graph_entry(struct bs_cpu *cpu, const struct bs_regs *regs,
		    unsigned int sets);
bool bs_push_unrecorded(struct bs_cpu *cpu, const struct bs_regs *regs);
void bs_pop_frame(struct bs_cpu *cpu, unsigned long value, bool abandoned);
void bs_record_call(struct bs_cpu *cpu, u32 ip, u32 caller);

/* sites.c: BIT(hook) for each tracer that wants a site in @sets. */
unsigned int bs_site_tracers(unsigned int sets);
unsigned int bs_choose_hook(unsigned int sets);
void bs_patch_sites(void);
void bs_patch_jumps(void);

/* filter.c: moves to the next site after @cursor whose function matches. */
struct bs_site_cursor {
	u32 next, symbol;
	u32 site;
	const char *name;
};
bool bs_next_site(struct bs_site_cursor *cursor, struct bs_span glob);

/* triggers.c. @word is glob:action[:count]. */
int bs_write_trigger(struct bs_span word, bool remove, bool apply,
		     struct bs_error *error);
void bs_remove_triggers(u32 site);
bool bs_has_triggers(void);
void bs_show_triggers(struct bs_out *out);
void bs_run_triggers(u32 site, const struct bs_regs *regs, bool after_record);

/* unwind.c */
void bs_unwind(const struct bs_context *context, bool from_caller,
	       bs_visitor *visit, void *arg);
void bs_unwind_entry(const struct bs_regs *regs, bs_visitor *visit, void *arg);
unsigned long bs_real_return(unsigned long ret, unsigned long sp);

/* stack.c: if this says so, the caller unwinds into bs_add_stack_row(). */
bool bs_is_deepest(struct bs_cpu *cpu, unsigned long sp, unsigned long end);
bs_visitor bs_add_stack_row;
void bs_load_stack_mark(struct bs_cpu *cpu);
/* A copy, which lasts until the next call. */
const struct bs_backtrace *bs_deepest_stack(void);

/* reader.c: notes where the rings stand, and then copies their pages in turn. */
bool bs_begin_reading(struct bs_layout *layout, struct bs_totals *totals);
bool bs_copy_page(struct bs_cpu *cpu);
void bs_end_reading(bool was_muted);
const struct bs_message_site *bs_message_site(u32 recorded);

/* cost.c and mcount_cost.c */
void bs_measure_costs(u64 costs[BS_NR_COSTS]);
void bs_measure_mcount_costs(u64 costs[BS_NR_COSTS]);

#endif
