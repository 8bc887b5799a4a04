/* SPDX-License-Identifier: MIT */
/* What the tracer's own files share. */
#ifndef TRACE_TRACER_H
#define TRACE_TRACER_H

#include <bootscope/trace.h>
#include <trace/arch.h>
#include <trace/symbols.h>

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

/* Only @recording and @stack_max change while other CPUs run. */
extern struct bs_state {
	bool recording, started, paused, stack_tracer;
	unsigned int tracer; /* BS_HOOK_NONE, _FUNCTION or _GRAPH */
	unsigned int active_sets; /* BIT(enum bs_set) */
	unsigned int max_depth;
	unsigned long options;
	u64 threshold_ns, threshold;
	enum bs_clock clock;
	u64 init_time;
	unsigned long stack_max;
	unsigned int stack_epoch;
	unsigned long gone_start, gone_end;
	struct bs_cpu *cpus;
	unsigned int nr_cpus;
} bs_state;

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

/* control.c: between these two, nothing else runs and no context is open. */
unsigned long bs_freeze(void);
void bs_thaw(unsigned long flags);
void bs_init_cpu(struct bs_cpu *cpu, struct bs_thread *thread);

/* ring.c. For this CPU with interrupts masked, or for any while frozen. */
void bs_seal_frames(struct bs_cpu *cpu);
void bs_end_context(struct bs_cpu *cpu);
void bs_set_limits(struct bs_cpu *cpu);
bool bs_begin_context(struct bs_cpu *cpu, u64 now, size_t words);
u64 bs_records_written(const struct bs_cpu *cpu);
u64 bs_oldest_record(const struct bs_cpu *cpu);
void bs_consume(struct bs_cpu *cpu, u64 ordinal);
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

/* Takes the room that was made for a long record, and returns its payload. */
static __always_inline u32 *bs_take_room(struct bs_cpu *cpu, u64 now,
					 enum bs_long_type type, size_t words)
{
	u32 *record = cpu->head;

	record[0] = (u32)now << BS_TAG_BITS | BS_TAG_LONG;
	record[1] = BS_LONG_HEADER(type, words);
	cpu->head = record + BS_LONG_HEADER_WORDS + words;
	cpu->tally += (type != BS_LONG_CONTEXT) << 16 |
		      (BS_LONG_HEADER_WORDS + words);
	return record + BS_LONG_HEADER_WORDS;
}

/* message.c: both steps, and a copy. Masks interrupts itself. */
void bs_write_record(enum bs_long_type type, const u32 *payload, size_t words);

/* graph.c */
void bs_graph_entry(struct bs_cpu *cpu, struct bs_regs *regs,
		    unsigned int sets);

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

/* unwind.c: calls @visit for each frame, the innermost first. */
typedef void bs_visitor(void *arg, unsigned long pc, bool exact, size_t size);
void bs_unwind_entry(const struct bs_regs *regs, bs_visitor *visit, void *arg);
unsigned long bs_real_return(unsigned long ret, unsigned long sp);

/* stack.c */
void bs_check_stack(struct bs_cpu *cpu, const struct bs_regs *regs);
void bs_load_stack_mark(struct bs_cpu *cpu);
/* A copy, which lasts until the next call. */
const struct bs_backtrace *bs_deepest_stack(void);

/* reader.c: notes where the rings stand, and then copies their pages in turn. */
extern struct bs_layout bs_layout;
void bs_begin_reading(struct bs_out *out, struct bs_totals *totals);
bool bs_copy_page(struct bs_cpu *cpu);

static __always_inline const struct bs_message_site *bs_message_site(u32 low)
{
	return (const void *)(unsigned long)bs_address(low);
}

/* cost.c: in picoseconds, under the current settings. */
void bs_measure_costs(u64 costs[BS_NR_COSTS]);

#endif
