/* SPDX-License-Identifier: MIT */
/*
 * The state that the trampolines share with C, and their contract.
 *
 * A trampoline handles the commonest case and leaves all else to bs_enter() and
 * bs_exit(), which can do everything. C steers the trampolines only through the
 * lock and the limits in struct bs_cpu.
 *
 * Each architecture's <trace/arch.h> defines
 *
 *   BS_ELF_MACHINE   e_machine, for a dump to name its architecture by
 *   BS_NR_ARGS       argument registers
 *   BS_IP_OFFSET     from a site to the address that its call leaves
 *   BS_SP_BIAS       bytes that a trampoline has pushed when it compares sp
 *   BS_CALL_PUSH     bytes that a call instruction pushes
 *   BS_ENTRY_SLACK   the most that bs_regs.entry is past a -pg function's start
 *   BS_SHARES_SP     whether two live calls can return with one sp: see bs_frame
 *   BS_NR_PROLOGUES  rows for a -pg shortcut that follows the prologue: see mcount.h
 *
 * and, before it includes this file, any of these that it has:
 *
 *   BS_SHORTCUTS_CALL_CLOCK  they take the time from bs_port_clock(), not the counter
 *   BS_HAS_SECOND_FP         either of two registers can be a function's frame pointer
 *   BS_HAS_HANDLER_MODE      bs_in_handler() tells an interrupt, which needs no notice
 *   BS_STACK_ARGS            words on the stack to record as arguments, after the registers
 *   BS_LOCKS_BY_SWAP         an atomic swap works in any RAM, even before the MMU does
 *   BS_HAS_ENTRY_DEADLINE    a shortcut for an entry wants its own copy of the deadline
 *   BS_COMPARES_HALVES       the shortcuts want the deadline's high half to be the time's
 *   BS_DOOR_HOLDS_DEADLINE   and they find that half in the lock's door: see lock.c
 *   BS_POP_MASK              where a call can pop its arguments: see bs_hook_for()
 */
#ifndef TRACE_CPU_H
#define TRACE_CPU_H

#include <trace/format/record.h>

#ifndef BS_SHORTCUTS_CALL_CLOCK
#define BS_SHORTCUTS_CALL_CLOCK 0
#endif
#ifndef BS_HAS_SECOND_FP
#define BS_HAS_SECOND_FP 0
#endif
#ifndef BS_STACK_ARGS
#define BS_STACK_ARGS 0
#endif
#ifndef BS_LOCKS_BY_SWAP
#define BS_LOCKS_BY_SWAP 0
#endif
#ifndef BS_HAS_ENTRY_DEADLINE
#define BS_HAS_ENTRY_DEADLINE 0
#endif
#ifndef BS_COMPARES_HALVES
#define BS_COMPARES_HALVES 0
#endif
#ifndef BS_DOOR_HOLDS_DEADLINE
#define BS_DOOR_HOLDS_DEADLINE 0
#endif
#ifndef BS_POP_MASK
#define BS_POP_MASK 0
#endif
#ifndef BS_HAS_HANDLER_MODE
#define BS_HAS_HANDLER_MODE 0
#define bs_in_handler() false
#endif

/* In a thread's irq_depth, while the CPU was in handler mode when it was last asked. */
#define BS_IN_HANDLER (0x80 * BS_HAS_HANDLER_MODE)

/* What a site calls. The first four mask interrupts, and need the lent register. */
#define BS_HOOK_NONE 0
#define BS_HOOK_FUNCTION 1
#define BS_HOOK_GRAPH 2
#define BS_HOOK_STACK 3
#define BS_HOOK_GENERAL 4 /* always goes to C */
#define BS_HOOK_PORTABLE 5 /* for any tracer, at any privilege */
#define BS_HOOK_SLOW 6 /* the same, but always goes to C */
#define BS_HOOK_PROFILE 7 /* a tracer with no trampoline of its own */

/* Whether a result can fill two registers, and the flag for a call whose may. */
#define BS_HAS_PAIRS (8 / __SIZEOF_LONG__ - 1) /* to gas, a true == is -1 */
#define BS_FRAME_PAIR (2 * BS_HAS_PAIRS)

/* Set in a lock that x86 holds, and clear in one that is free. */
#define BS_LOCK_BIT 1

#ifndef __ASSEMBLER__

/*
 * A call whose return address the tracer has taken. Its identity is the stack
 * pointer that it returns with, which no other live call can have. But where a
 * coroutine's stack can end just where its owner's frame does, @mark tells the
 * two calls apart: it is a register that a call has to give back as it found it.
 *
 * While its entry record is in the current context, a frame only points at
 * that. Before the context ends, C detaches the frame: it copies the record's
 * facts in and makes @sp odd, so the exit fails the trampoline's check of @sp
 * and C writes a record that stands alone.
 *
 * A site's shortcuts record one result register. So the site of a function that
 * returns a pair goes to C, and BS_FRAME_PAIR fails that check too. -pg knows no
 * types, so there C and the shortcut take every call to return a pair.
 */
struct bs_frame {
	unsigned long ret;
	unsigned long sp; /* less BS_SP_BIAS, BS_FRAME_PAIR, 1 if detached */
	union {
		u32 record; /* the low half of its address */
		u32 ip; /* once detached */
	};
	u32 mark;
	u64 time; /* once detached */
};

#define BS_UNKNOWN_STACK (~0UL) /* as a thread's stack_end */

/* As sched_switch shows them. */
#define BS_WAITS 'S'
#define BS_ENDED 'X'

struct bs_thread {
	u32 pid;
	char name[BS_NAME_SIZE];
	u8 irq_depth;
	bool muted;
	bool numbered; /* by the firmware, for which 0 is not the idle thread */
	char state; /* 0, BS_WAITS or BS_ENDED */

	struct bs_cpu *cpu; /* while it runs */
	struct bs_cpu *idles_on;
	struct bs_frame *top; /* while it does not run */
	struct bs_frame *last; /* of @frames */
	struct bs_frame *root; /* the open call that the graph filter took */
	struct bs_frame *hidden; /* the open call that hides its callees */
	struct bs_context *interrupted;
	unsigned long stack_start, stack_end;
	/* The span's lowest sp; 1 more if it is only foreseen. */
	unsigned long stack_mark;
	unsigned long stack_peak; /* bytes, over all spans */
	unsigned int stack_epoch; /* of the maximum that the mark is for */
	u64 profiled_to; /* its time up to then is in the profile */
	struct bs_frame frames[]; /* [0] is a detached sentinel */
};

#define bs_thread_size(depth) \
	(sizeof(struct bs_thread) + ((depth) + 1) * sizeof(struct bs_frame))

struct bs_ring {
	struct bs_page *pages;
	u32 nr_pages, page_size;
	u32 first_seq, next_seq; /* the pages that hold records */
	struct bs_page *open; /* the last of those, unless it is closed */
	u64 written; /* records in closed pages, ever */
	u64 consumed; /* records read from the pipe or cleared, ever */
	u64 dropped; /* records that could not be written */
	u64 too_deep; /* calls that a thread had no frame for */
	u32 scribble[4]; /* where head points while no page is open */
};

struct bs_cpu {
	/*
	 * This structure's address while it is free, plus 1 if the portable
	 * shortcuts are closed. Anything else, such as what cold RAM holds,
	 * keeps the tracer out.
	 */
	unsigned long lock;
	/* Unless BS_LOCKS_BY_SWAP, this is also the lock's door: see lock.c. */
	void *self;
	u32 *head; /* the next record; there is always room to scribble one */
	struct bs_frame *top; /* the innermost hooked call */

	/*
	 * Unless it is 0, its low bits are BS_TAG_EXIT, for a trampoline to use
	 * if it loads it whole. Other CPUs only clear it, so a torn one is early.
	 * A record may be written here only while counter < deadline, and:
	 */
	u64 deadline;
	/*
	 * a graph entry, while top < graph_bound - head. Adding @top in makes
	 * one test cover the page's end, the depth limit, and room for the
	 * exits of all attached frames, which therefore test for none;
	 */
	unsigned long graph_bound;
	/* one with its arguments, while top + head < args_bound; */
	unsigned long args_bound;
	/* a function call, while head < call_end; */
	unsigned long call_end;
	/* anything else, while top + size < event_bound - head. */
	unsigned long event_bound;
	/* No later than the deadline, and ending in BS_TAG_ENTRY. */
	u64 entry_deadline[BS_HAS_ENTRY_DEADLINE];

	/* An entry that failed a test is ignored if top >= skip_from. */
	unsigned long skip_from;
	/*
	 * Failing that, it gets a detached frame and no record if top < timed_bound.
	 * Such a frame is only popped, if it is younger than @threshold. Both are 0
	 * while a context is open, since a reader would not know the depth.
	 */
	unsigned long timed_bound;
	u64 threshold;
	/* The stack tracer has nothing to do while bs_regs.sp >= stack_mark. */
	unsigned long stack_mark;
	/*
	 * Words (low half) and records (high half) in the open page beyond the
	 * trampolines' fixed-size ones, so records are counted without a walk.
	 * A wide exit adds 1, for its extra word.
	 */
	u32 extras;

	unsigned int id;
	struct bs_thread *thread;
	struct bs_cpu *next;
	u32 sum; /* of the links and the ring's place, once they persist */
	bool shortcuts; /* the portable ones are open */
	bool excluded; /* by the CPU mask */
	bool has_context; /* the ring's last context record still holds */
	bool wants_shared; /* see bs_lock_shared() */
	bool stuck; /* inside the tracer, so that nobody waits for it again */
	bool writing; /* the port runs on the tracer's behalf */
	bool acting; /* a trigger's action does, and may change anything */
	u8 busy_irqs; /* handlers that came while the tracer was at work */
	u64 time_base; /* the last context record's time */
	struct bs_frame *floor; /* the innermost detached frame */
	struct bs_profile *profile;
	struct bs_ring ring;
};

/* A traced function's state on entry. */
struct bs_regs {
	/* From the trampoline: */
	unsigned long args[BS_MAX_ARGS]; /* the first BS_NR_ARGS are set */
	unsigned long
		ip; /* what its call to the trampoline leaves; a site goes on there */
	unsigned long ret; /* its return address, which C may replace */
	unsigned long sp; /* the stack pointer that it will return with */
	unsigned long fp, second_fp[BS_HAS_SECOND_FP];
	/* From C: */
	unsigned long entry; /* near its start */
	u32 pushed; /* bytes that it has on the stack so far */
	u16 unknown_args; /* a bit for each */
	bool pair; /* its second result register is wanted */
};

#endif
#endif
