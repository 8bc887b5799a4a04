/* SPDX-License-Identifier: MIT */
#ifndef TRACE_UNWIND_H
#define TRACE_UNWIND_H

#include <trace/base.h>

#define BS_MAX_BACKTRACE 320

/* The registers that a walk up the stack starts from. */
struct bs_context {
	unsigned long pc, sp, fp, lr;
	unsigned long scratch[2]; /* those that bs_leave_trampoline() needs */
	struct bs_context *outer;
};

struct bs_backtrace {
	unsigned long depth; /* bytes in use, the sum of all frames */
	unsigned int count;
	bool truncated; /* the last row holds all the frames that are left */
	struct {
		u32 ip;
		u32 size : 31;
		u32 exact : 1; /* @ip is not a return address */
	} rows[BS_MAX_BACKTRACE];
};

#endif
