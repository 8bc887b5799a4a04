// SPDX-License-Identifier: MIT
#include <trace/trampolines.h>

#define MASK_SIZE 12

/* scratch[] is r0 and CTR. */
void bs_leave_trampoline(struct bs_context *context)
{
	const char *pc = (const char *)context->pc;
	const char *hook = (const char *)bs_return_hook;

	if (pc == bs_function_resume || pc == bs_stack_resume ||
	    pc == bs_resume) {
		context->pc = context->scratch[1];
	} else if (pc == bs_hooked_resume) {
		context->pc = context->scratch[1];
		context->lr = (unsigned long)hook;
	} else if (pc >= bs_function_trampoline && pc < hook) {
		context->pc = context->lr;
		context->lr = context->scratch[0];
	} else if (pc >= hook && pc < hook + MASK_SIZE) {
		context->pc = (unsigned long)hook;
	} else if (pc == bs_return) {
		context->pc = context->lr;
	}
}
