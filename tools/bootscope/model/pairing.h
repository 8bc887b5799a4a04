/* SPDX-License-Identifier: MIT */
/* A walk's own state. */
#ifndef BOOTSCOPE_MODEL_PAIRING_H
#define BOOTSCOPE_MODEL_PAIRING_H

#include <tools/bootscope/model/build.h>
#include <trace/format/merge.h>

/* A thread, and where the walk is in it. */
struct stack {
	struct thread thread;
	u64 last_time, spent;
	u64 gaps; /* that the walk had met by then */
	u32 last_cpu;
	bool was_away; /* since then, another thread has had its CPU */
	char last_name[BS_NAME_SIZE];
	size_t next_lone_exit;
	ARRAY(struct call) open;
};

struct pairing {
	struct bs_merge merge;
	struct walk *walk;
	ARRAY(struct stack *) stacks;
	void *tree;
	struct stack *current[BS_MAX_CPUS];
	struct clock clocks[BS_MAX_CPUS];
	u64 gaps, last_gap[BS_MAX_CPUS];
	struct page_reader *pages[BS_MAX_CPUS];
	u32 ip_shift; /* to the addresses of the boot that is walked */
	u32 backtrace[BS_MAX_PAYLOAD_WORDS];
};

static inline struct call *top(struct stack *stack)
{
	return stack->open.count ? &stack->open.at[stack->open.count - 1] :
				   NULL;
}

/* The call that @entry has the records' account of starts at the thread's last time. */
void begin_entered(struct pairing *p, struct stack *stack,
		   const struct lone_exit *entry);
/* Totals the ordinary calls that follow an exit, straight from their page. */
void skim(struct pairing *p, struct stack *stack);

#endif
