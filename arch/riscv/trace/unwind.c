// SPDX-License-Identifier: MIT
#include <trace/hook/hook.h>
#include <trace/trampolines.h>

/* scratch[0] is t0. */
void bs_leave_trampoline(struct bs_context *context)
{
	unsigned long pc = context->pc, hook = (unsigned long)bs_return_hook;

	/* All the entry code lies here, and keeps t0, ra and sp if unmasked. */
	if (pc >= (unsigned long)bs_vectors && pc < hook) {
		context->pc = context->scratch[0];
		if (pc == (unsigned long)bs_hooked_resume)
			context->lr = hook;
	} else if (pc == (unsigned long)bs_return) {
		context->pc = context->lr;
	}
}
