// SPDX-License-Identifier: MIT
#include <trace/arch.h>
#include <trace/trampolines.h>

/* Masking is a one-byte pushfq and then cli, which can still be interrupted. */
static bool at_cli(const char *pc, const void *mask)
{
	return pc == (const char *)mask + 1;
}

/* Is the traced function's ip the word at the stack pointer? */
static bool ip_on_top(const char *pc)
{
	return pc == bs_function_trampoline || pc == bs_function_resume ||
	       pc == bs_graph_trampoline || pc == bs_graph_resume ||
	       pc == bs_general_trampoline || pc == bs_general_resume ||
	       (pc >= bs_stack_trampoline && pc <= bs_stack_mask);
}

/* scratch[0] is %r11. */
void bs_leave_trampoline(struct bs_context *context)
{
	const char *pc = (const char *)context->pc;
	const unsigned long *sp = (const unsigned long *)context->sp;

	if (at_cli(pc, bs_function_trampoline) ||
	    at_cli(pc, bs_graph_trampoline) || at_cli(pc, bs_stack_mask) ||
	    at_cli(pc, bs_general_trampoline) || at_cli(pc, bs_return_hook)) {
		/* Undo the pushfq. */
		pc--;
		sp++;
	}
	if (ip_on_top(pc))
		pc = (const char *)*sp++;
	else if (pc == bs_return)
		pc = (const char *)context->scratch[0];

	context->pc = (unsigned long)pc;
	context->sp = (unsigned long)sp;
}
