// SPDX-License-Identifier: MIT
#include <trace/arch.h>
#include <trace/trampolines.h>

/* The four instructions up to the masking, or from the unmasking. */
static bool within(unsigned long pc, const void *start)
{
	return pc - (unsigned long)start < 16;
}

/* scratch[] is x9 and x17. */
void bs_leave_trampoline(struct bs_context *context)
{
	unsigned long pc = context->pc;

	if (within(pc, bs_function_trampoline) ||
	    within(pc, bs_graph_trampoline) ||
	    within(pc, bs_stack_trampoline) ||
	    within(pc, bs_general_trampoline)) {
		context->pc = context->lr;
		context->lr = context->scratch[0];
	} else if (within(pc, bs_resume) || within(pc, bs_return)) {
		context->pc = context->scratch[1];
	} else if (within(pc, bs_return_hook)) {
		context->pc = (unsigned long)bs_return_hook;
	}
}
