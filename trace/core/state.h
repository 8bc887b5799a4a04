/* SPDX-License-Identifier: MIT */
/* The tracer's state, and the rules for touching it. */
#ifndef TRACE_STATE_H
#define TRACE_STATE_H

#include <bootscope/trace.h>
#include <lib/latch.h>
#include <trace/arch.h>
#include <trace/format/anchor.h>
#include <trace/image/descriptors.h>
#include <trace/image/module.h>

enum bs_clock {
	BS_CLOCK_LOCAL,
	BS_CLOCK_GLOBAL,
	BS_CLOCK_COUNTER,
	BS_CLOCK_UPTIME,
	BS_CLOCK_MONO
};

struct bs_description;
struct bs_lines;

typedef void bs_visitor(void *arg, unsigned long pc, bool exact, size_t size);
typedef u64 bs_probe(enum bs_cost provoke);

/* What a walk up the stack starts from. */
enum bs_from { BS_FROM_HERE, BS_FROM_CALLER, BS_FROM_RETURN_ADDRESS };

/*
 * All that the core calls in the layers above it. Each plugs itself in when it
 * is first used, so what is not used is not linked. They are kept as offsets
 * from bs_image_start, which outlast a relocation.
 */
struct bs_plugs {
	/* The port's choices. */
	unsigned long (*mask)(void);
	void (*unmask)(unsigned long flags);
	struct bs_cpu *(*this_cpu)(void);
	void (*set_cpu)(struct bs_cpu *cpu);

	/* The way in. While frozen, the first two make the code follow. */
	void (*follow_settings)(void);
	void (*follow_keys)(void);
	void (*leave_trampoline)(struct bs_context *context);
	void (*unwind)(const struct bs_cpu *cpu, const struct bs_context *at,
		       enum bs_from from, bs_visitor *visit, void *arg);
	bs_probe *(*probe)(bool traced);

	/* Features. */
	void (*find_args)(struct bs_regs *regs, const unsigned long *saved);
	void (*record_args)(struct bs_cpu *cpu, const struct bs_regs *regs,
			    u64 now);
	unsigned int (*site_sets)(const struct bs_regs *regs);
	void (*run_triggers)(struct bs_cpu *cpu, struct bs_regs *regs,
			     bool after_record);
	void (*check_stack)(struct bs_cpu *cpu, struct bs_regs *regs);
	const struct bs_backtrace *(*deepest_stack)(void);
	void (*count_entry)(struct bs_cpu *cpu, const struct bs_regs *regs,
			    bool hooked);
	void (*count_exit)(struct bs_cpu *cpu, u64 now);
	void (*put_profile)(struct bs_lines *lines, u64 now,
			    struct bs_description *d,
			    void (*name)(struct bs_description *, u32));
	void (*persist_page)(struct bs_cpu *cpu, struct bs_page *page);
	void (*persist_settings)(void);
	void (*send_page)(struct bs_cpu *cpu, const struct bs_page *page);
	void (*end_stream)(void);

	/* The way in's, if it knows types. Without pairs it takes no room. */
	bool (*returns_pair)(unsigned long address);
};

#define BS_NR_PLUGS (sizeof(struct bs_plugs) / sizeof(void *) - !BS_HAS_PAIRS)
/* 0 while there is none. */
#define bs_plug_of(name) \
	bs_state.plugs[offsetof(struct bs_plugs, name) / sizeof(void *)]
#define BS_PLUG_TYPE(name) __typeof__(((struct bs_plugs *)0)->name)
#define bs_plug(name, function)                                              \
	(bs_plug_of(name) = (const char *)(BS_PLUG_TYPE(name)){ function } - \
			    bs_image_start)
#define bs_plugged(name) \
	((BS_PLUG_TYPE(name))bs_image_address(bs_plug_of(name)))

#define BS_MARK_BITS 16

/* A call that was closed as abandoned, in case it returns after all. */
struct bs_parked {
	unsigned long sp; /* 0 in a free slot */
	unsigned long ret;
	u64 mark : BS_MARK_BITS;
	u64 time : 64 - BS_MARK_BITS; /* of its entry */
};

/* What recording can do without, and a small buffer has no room for. */
struct bs_annex {
	struct bs_image program;
	struct bs_failure failure;
};

struct bs_stream {
	u32 line; /* the next one's number */
	u32 stages; /* that have been sent */
	u64 paused; /* ticks that writing has taken, up to @resumed */
	u64 resumed;
};

/* It lies at bs_port_buffer, where the portable shortcuts find the first fields. */
struct bs_globals {
	struct bs_cpu first_cpu; /* unless the port has its own */
	unsigned long stack_low, stack_size; /* see bs_is_traced_stack() */
	u32 recorded_hook; /* bs_recorded(bs_portable_return) */
	u32 prologue_mask; /* of the offset of a row in @prologues: see mcount.h */
	u64 *prologues;
	unsigned long magic;

	struct bs_anchor anchor;

	/* From here to @sum, these change only while frozen. */
	bool started, paused, profiling, stack_tracer, has_triggers, persists;
	bool masked_sites; /* the sites call the trampolines that mask */
	bool probing;
	unsigned int tracer; /* BS_HOOK_NONE, _FUNCTION or _GRAPH */
	unsigned int active_sets; /* BIT(enum bs_set) */
	unsigned int depth; /* that threads have frames for */
	unsigned int max_depth, max_parked;
	unsigned long options;
	u64 threshold_ns, threshold;
	u64 profile_start;
	unsigned long whole_stack_size; /* see bs_publish_settings() */
	enum bs_clock clock;
	unsigned int stack_epoch;
	u64 init_time, hz;
	unsigned long base; /* where the image began when tracing did */
	unsigned long return_hook; /* from bs_image_start */
	s32 plugs[BS_NR_PLUGS];
	struct bs_cpu *cpus;
	struct bs_thread *threads; /* those that the firmware knows by number */
	struct bs_parked *parked;
	unsigned int nr_cpus, nr_threads;
	const struct bs_boot *boot;
	struct bs_annex *annex; /* or NULL */
	unsigned int max_stages; /* for bs_stage(), whose names follow them */
	char name[BS_NAME_SIZE], earlier[BS_NAME_SIZE];
	char build_id[BS_BUILD_ID_SIZE];
	/* What a reader makes of the settings. */
	char tracer_name[BS_NAME_SIZE];
	u64 epoch;
	bool counts_events, skips_calls;
	u32 sum;

	bool preempted; /* inside the tracer, which has given up */
	bool parking_ran_out;
	bool recording, annex_is_set, distrusts_messages, reset_was_asked;
	unsigned int nr_parked; /* slots that have been used */
	struct bs_cpu *freezer;
	const struct bs_backtrace *deepest; /* for a memory image's reader */
	struct bs_latch dump_start, dump_ticks;
	struct bs_latch stop_time; /* since when recording is off; or 0 */
	unsigned int unlisted_stages;
	struct bs_stream stream;
	struct bs_boot own_boot;
	const struct bs_failure *failure; /* once there is one */
};

/* What bs_init() finds there. */
struct bs_full_state {
	struct bs_globals globals;
	struct bs_annex annex;
};

#define bs_state (*(struct bs_globals *)bs_port_buffer)
#define BS_MAGIC (~(unsigned long)bs_port_buffer)

/* Each architecture's portable.S has it. It is 0 unless the port has bs_port_ready(). */
extern const s32 bs_asks_port;
#define bs_has_port_ready() bs_instruction_at(bs_asks_port)

static __always_inline bool bs_is_ready(void)
{
	return !bs_has_port_ready() || bs_port_ready();
}

/* Until then, the state may hold anything at all, or not be there. */
bool bs_is_running(void);

#define bs_for_each_cpu(cpu) \
	for (struct bs_cpu *cpu = bs_state.cpus; cpu; cpu = cpu->next)
#define bs_for_each_image(image)                          \
	for (struct bs_image *image = bs_images(); image; \
	     image = bs_next_image(image))

/* annex.c. Of the images, the program's own comes first. */
struct bs_annex *bs_annex(void);
struct bs_image *bs_images(void);

static __always_inline unsigned long bs_image_address(unsigned long offset)
{
	return (unsigned long)bs_image_start + offset;
}

/* How a record holds @address: as it was before any relocation. */
static __always_inline u32 bs_recorded(unsigned long address)
{
	return address - (unsigned long)bs_image_start + bs_state.base;
}

/* Without bs_set_stack(), every stack is, while there is anything to do. */
static __always_inline bool bs_is_traced_stack(unsigned long sp)
{
	return sp - bs_state.stack_low < bs_state.stack_size;
}

/* When what is unfinished is taken to end. */
static __always_inline u64 bs_end_time(void)
{
	return bs_state.failure ? bs_state.failure->time : bs_port_clock();
}

static __always_inline bool bs_has_option(enum bs_option option)
{
	return bs_state.options & BIT(option);
}

/* console.c */
void bs_write_to_port(struct bs_out *out, const char *text, size_t size);

/* port.c: what the port has left to the defaults. */
bool bs_has_port_buffer(void);
/* Whether the trampolines read the same clock as C does. */
bool bs_shortcuts_tell_time(void);
/* That, and that the portable ones need not ask the port anything else. */
bool bs_shortcuts_suit_port(void);

/* lock.c */
struct bs_held {
	struct bs_cpu *cpu; /* NULL before there is any */
	unsigned long flags;
	bool masked;
	bool busy; /* it was held already, by what this interrupted or is part of */
	bool intrudes; /* likewise, or given up, and the port masks nothing */
};

#define bs_means_free(cpu, lock) ((lock) - (unsigned long)(cpu) <= 1)
#define bs_is_free(cpu) bs_means_free(cpu, READ_ONCE((cpu)->lock))

static __always_inline void *bs_open_door(struct bs_cpu *cpu)
{
	return BS_DOOR_HOLDS_DEADLINE ?
		       (void *)(unsigned long)(cpu->deadline >> 32) :
		       cpu;
}

static __always_inline void bs_unlock(struct bs_cpu *cpu)
{
	__atomic_thread_fence(__ATOMIC_RELEASE);
	if (!BS_LOCKS_BY_SWAP)
		WRITE_ONCE(cpu->self, bs_open_door(cpu));
	WRITE_ONCE(cpu->lock, (unsigned long)cpu + !cpu->shortcuts);
}

/* NULL for one that the tracer has no room for. */
struct bs_cpu *bs_my_cpu(void);
void bs_hold(struct bs_held *held);
void bs_release(struct bs_held *held);
/* For a holder that has let go with bs_unlock(). If it fails, the tracer gives up. */
bool bs_lock_again(struct bs_cpu *cpu);
void bs_freeze(struct bs_held *held);
void bs_thaw(struct bs_held *held);
/* For a CPU that is held: excludes the others from what they all write. */
void bs_lock_shared(struct bs_cpu *cpu);
void bs_unlock_shared(struct bs_cpu *cpu);
void bs_wait_for_others(void);
/* For a CPU that has just been taken: if another has frozen the tracer, unlocks and waits. */
bool bs_gives_way(struct bs_cpu *cpu);

#define BS_SCOPE(held, begin, end)                             \
	struct bs_held held __attribute__((__cleanup__(end))); \
	begin(&held)
/* To the end of the scope, nothing else touches this CPU's state. */
#define BS_HOLD(held) BS_SCOPE(held, bs_hold, bs_release)
/* To the end of the scope, no other CPU is in the tracer; nor is a context open, unless it intrudes. */
#define BS_FREEZE(held) BS_SCOPE(held, bs_freeze, bs_thaw)

/* Makes a change that the traced code may have to follow. */
#define BS_CHANGE(statement)          \
	do {                          \
		BS_FREEZE(held_);     \
		statement;            \
		bs_follow_settings(); \
	} while (0)

/* state.c */
void bs_init_state(unsigned int depth);
void bs_init_cpu(struct bs_cpu *cpu, struct bs_thread *thread);
void bs_follow_settings(void);
void bs_follow_keys(void);
/* bs_thaw() does this. So must whatever takes long after a change, lest a reset come. */
void bs_publish_settings(void);
extern const char bs_tracer_names[BS_HOOK_GRAPH + 1][BS_NAME_SIZE];
void bs_choose_tracer(unsigned int hook);

/* features/filter/fail.c: a row of enum bs_injection, or NULL after the last. */
const u64 *bs_injection(unsigned int index);

/* anchor.c */
/* Also whenever the program may have moved, or set up .data, which has its build ID. */
void bs_describe_memory(void);
void bs_read_build_id(char text[BS_BUILD_ID_SIZE]);

#endif
