/* SPDX-License-Identifier: MIT */
/*
 * The state that the trampolines share with C, and their contract.
 *
 * A trampoline handles the common case and leaves all else to bs_enter() and
 * bs_exit(), which can do everything. C steers the trampolines only through
 * the limits in struct bs_cpu. All of it happens with interrupts masked.
 */
#ifndef TRACE_CPU_H
#define TRACE_CPU_H

#include <trace/format/record.h>

/* What a patch site calls. */
#define BS_HOOK_NONE 0
#define BS_HOOK_FUNCTION 1
#define BS_HOOK_GRAPH 2
#define BS_HOOK_STACK 3
#define BS_HOOK_GENERAL 4 /* always goes to C */

#ifndef __ASSEMBLER__
#include <trace/format/merge.h>
#include <trace/format/backtrace.h>

/*
 * A call whose return address the graph tracer has taken.
 *
 * While its entry record is in the current context, a frame only points at
 * that. Before the context ends, C seals the frame: it copies the record's
 * facts in and makes @sp odd, so the exit fails the trampoline's check of @sp
 * and C writes a record that stands alone.
 */
struct bs_frame {
	unsigned long ret;
	unsigned long sp; /* the caller's, less BS_SP_BIAS; sealed: 1 less */
	union {
		const u32 *record;
		u32 ip; /* once sealed */
	};
	u64 time; /* once sealed */
	unsigned long place; /* for compiled-in calls: see bs_mcount() */
};

struct bs_thread {
	u32 pid;
	char name[BS_NAME_SIZE];
	bool in_irq;
	bool muted;
	struct bs_frame *top; /* while it is not running */
	struct bs_frame *root; /* the open call that the graph filter took */
	struct bs_frame *hidden; /* the open call that hides its callees */
	struct bs_context *interrupted;
	unsigned long stack_start, stack_end;
	unsigned long stack_mark; /* the lowest sp in the current span */
	unsigned long stack_peak; /* bytes, over all spans */
	unsigned int stack_epoch; /* of the maximum that the mark is for */
	struct bs_frame frames[BS_MAX_DEPTH + 1]; /* [0] is a sealed sentinel */
};

struct bs_ring {
	struct bs_page *pages;
	u32 nr_pages;
	u32 first_seq, next_seq; /* the pages that hold records */
	struct bs_page *open; /* the last of those, unless it is closed */
	u64 written; /* records in closed pages, ever */
	u64 consumed; /* records read from the pipe or cleared, ever */
	u64 dropped; /* records refused for lack of room */
	u64 too_deep; /* calls beyond BS_MAX_DEPTH */
	u32 scribble[4]; /* where head points while no page is open */
};

struct bs_cpu {
	u32 *head; /* the next record; there is always room to scribble one */
	struct bs_frame *top; /* the innermost hooked call */

	/* A record may be written here only while counter < deadline, and: */
	u64 deadline;
	/*
	 * a graph entry, while top < graph_bound - head. Adding @top in makes
	 * one test cover the page's end, the depth limit, and room for the
	 * exits of all unsealed frames, which therefore test for none;
	 */
	unsigned long graph_bound;
	/* a function call, while head < call_end; */
	unsigned long call_end;
	/* anything else, while top + size < event_bound - head. */
	unsigned long event_bound;

	/* A graph entry that failed a test is ignored if top >= skip_from. */
	unsigned long skip_from;
	/* The stack tracer has nothing to do while bs_regs.sp >= stack_mark. */
	unsigned long stack_mark;
	/*
	 * Words (low half) and records (high half) in the open page beyond the
	 * trampolines' fixed-size ones, so records are counted without a walk.
	 * A wide exit adds 1, for its extra word.
	 */
	u32 tally;
	struct bs_cpu *self;

	struct bs_thread *thread;
	struct bs_cpu *next;
	unsigned int id;
	u32 sum; /* of the links and the ring's place, once they persist */
	bool excluded; /* by the CPU mask */
	bool has_context; /* the ring's last context record still holds */
	u64 time_base; /* that record's time */
	struct bs_frame *floor; /* the innermost sealed frame */
	struct bs_ring ring;
	unsigned long stack_peak; /* of any thread here, ever */
	struct bs_backtrace deepest;
	struct bs_cursor cursor;
};

/* A traced function's state on entry. */
struct bs_regs {
	unsigned long args[BS_MAX_ARGS]; /* the first BS_NR_ARGS are set */
	unsigned long ip; /* its patch site + BS_IP_OFFSET */
	unsigned long ret; /* its return address, which C may replace */
	unsigned long sp; /* the stack pointer that it will return with */
	unsigned long fp;
};

/* Called by the trampolines. bs_exit() gives the real return address. */
void bs_enter(struct bs_regs *regs, unsigned int hook);
unsigned long bs_exit(unsigned long value, unsigned long sp);

/*
 * Called by the compiler's -pg hook. @slot holds the function's return address.
 * @key is what bs_mcount_return can tell the call by: the stack pointer that it
 * returns with or, where the hook follows the prologue, the frame pointer.
 * @place is an address in the call's own frame, not below its callees' keys.
 */
void bs_mcount(unsigned long ip, unsigned long *slot, unsigned long key,
	       unsigned long place);
/* Instead, if the return address is not where it should be. */
void bs_mcount_missed(void);
/* Called by bs_mcount_return. It gives the real return address. */
unsigned long bs_mcount_exit(unsigned long value, unsigned long key);

/*
 * Each architecture's trace/ folder provides the rest. Its arch.h has
 *
 *   BS_NR_ARGS, BS_IP_OFFSET, BS_SP_BIAS
 *   BS_CALL_PUSH      bytes that a call instruction pushes
 *   BS_PLACE_IS_LOW   1 if bs_mcount()'s @place is at the bottom of the frame
 *   BS_CACHE_LINE, bs_write_back(), bs_finish_write_back()   out to RAM
 *   bs_counter(), bs_irq_save(), bs_irq_restore()
 *   bs_this_cpu(), bs_set_this_cpu()
 *   bs_sync_core()    makes this CPU fetch code that another has patched
 *   bs_context_here() fills a struct bs_context for the calling function
 */

/* Where hooked calls return to. */
void bs_return_hook(void);
void bs_mcount_return(void);

/* These run while no other CPU does, and do their own cache maintenance. */
void bs_patch_site(unsigned int index, unsigned long site, unsigned int hook);
void bs_patch_jump(unsigned long nop, unsigned long target, bool taken);

/*
 * If an interrupt arrived in a trampoline, where it has interrupts enabled,
 * rewrites @context as the traced code would see it: at the function's entry,
 * at the caller, or at bs_return_hook with the caller's stack pointer.
 */
void bs_leave_trampoline(struct bs_context *context);

#endif
#endif
