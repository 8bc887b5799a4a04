/* SPDX-License-Identifier: MIT */
/* Follows addresses through a function, and which of its inputs each number was made from. */
#ifndef TOOLS_LIB_FLOW_TRACKING_H
#define TOOLS_LIB_FLOW_TRACKING_H

#include <tools/lib/flow/steps.h>

/* A set of inputs has the registers that bring arguments, and these. */
#define STACK_ARGUMENTS BIT(32)
#define SHARED_STATE BIT(33) /* memory, a device, or what is not understood */

/* A user puts this first in a struct of its own. Each callback may be NULL. */
struct tracking {
	const struct function *function;
	const struct steps *steps;
	u64 toc; /* see find_toc() */
	/* Whether these bytes are always the same. */
	bool (*is_fixed)(struct tracking *t, u64 address, unsigned int bytes);
	/* Which of its own inputs a callee's result depends on. */
	u64 (*inputs_of)(struct tracking *t, const struct function *callee);
	/* For each address that is stored to, or put to a use that is not followed. */
	void (*may_write)(struct tracking *t, u64 address);
};

/* Gives the inputs that it tests or returns. Without may_write(), it stops at SHARED_STATE. */
u64 track(struct tracking *t);

#endif
