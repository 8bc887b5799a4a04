// SPDX-License-Identifier: MIT
#include <trace/hook/trampolines.h>

#define MASK_SIZE 12 /* the macro in trampolines.S */

extern const char bs_hooked_resume[], bs_return[];

/* scratch[0] is $t0. */
void bs_leave_trampoline(struct bs_context *context)
{
	unsigned long pc = context->pc, hook = (unsigned long)bs_return_hook;

	/* All the entry code lies here, and keeps $t0, $ra and $sp if unmasked. */
	if (pc >= (unsigned long)bs_function_trampoline && pc < hook) {
		context->pc = context->scratch[0];
		if (pc == (unsigned long)bs_hooked_resume)
			context->lr = hook;
	} else if (pc - hook < MASK_SIZE) {
		context->pc = hook;
	} else if (pc == (unsigned long)bs_return) {
		context->pc = context->lr;
	}
}
