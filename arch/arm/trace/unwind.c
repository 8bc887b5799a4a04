// SPDX-License-Identifier: MIT
#include <trace/arch.h>
#include <trace/trampolines.h>

#define MASKED_FROM 10 /* bytes in: after the push, the mrs and the cpsid */
#define UNMASK_SIZE 4
enum { SAVED_R7 = 7, SAVED_LR = 9 };

/* Whether it has yet to mask there. If so, takes back its push. */
static bool leave_start(struct bs_context *context, const void *trampoline)
{
	unsigned long in = bs_instruction_at(context->pc) -
			   bs_code_address(trampoline);

	if (in && in < MASKED_FROM)
		context->sp += BS_SP_BIAS;
	return in < MASKED_FROM;
}

/* scratch[0] is ip. */
void bs_leave_trampoline(struct bs_context *context)
{
	const unsigned long *saved = (const void *)context->sp;
	unsigned long unmask = context->pc - UNMASK_SIZE;

	if (leave_start(context, bs_function_trampoline) ||
	    leave_start(context, bs_graph_trampoline) ||
	    leave_start(context, bs_stack_trampoline) ||
	    leave_start(context, bs_general_trampoline)) {
		context->pc = context->lr;
		context->lr = context->scratch[0];
	} else if (leave_start(context, bs_return_hook)) {
		context->pc = (unsigned long)bs_return_hook;
	} else if (unmask == bs_code_address(bs_resume) ||
		   unmask == bs_code_address(bs_return)) {
		context->pc = saved[SAVED_LR];
		context->fp = saved[SAVED_R7];
		context->sp += BS_SP_BIAS;
	}
}
