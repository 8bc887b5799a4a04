/* SPDX-License-Identifier: MIT */
#ifndef TRACE_UNWIND_H
#define TRACE_UNWIND_H

#include <lib/base.h>

#define BS_MAX_BACKTRACE 320

struct bs_stack_row {
	u32 ip;
	u32 size : 31;
	u32 exact : 1; /* @ip is not a return address */
};

struct bs_backtrace {
	unsigned long depth; /* bytes in use, the sum of all frames */
	unsigned int count;
	bool truncated; /* the last row holds all the frames that are left */
	struct bs_stack_row rows[BS_MAX_BACKTRACE];
};

#define BS_FAILURE_ROWS 40

/* Why the boot stopped. A memory image holds it as it is, so it never changes. */
struct bs_failure {
	u64 time;
	u64 log_end;
	u32 cpu, pid, in_irq;
	u32 flags;
	char thread[BS_NAME_SIZE];
	char cause[256]; /* empty until then */
	u32 nr_rows;
	u32 sum; /* of all the rest */
	/* Innermost first. A row's size is how many frames after it are left out. */
	struct bs_stack_row rows[BS_FAILURE_ROWS];
};

#define BS_NO_CPU \
	(~0U) /* if it is not known which one failed; the pid is then 1 */
#define BS_FAILURE_PREVIOUS_BOOT 1 /* recovered after a reset */
#define BS_FAILURE_FROM_MEMORY 2 /* read out of a memory image */

#endif
