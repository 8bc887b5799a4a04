// SPDX-License-Identifier: MIT
#include <trace/arch.h>
#include <trace/trampolines.h>

/* Masking is a one-byte pushf and then cli, which can still be interrupted. */
static bool at_cli(const char *pc, const void *mask)
{
	return pc == (const char *)mask + 1;
}

#ifdef __x86_64__
#define RETURN_MASK ((const char *)bs_return_hook)

static const char *leave_own_part(const char *pc, const unsigned long **sp,
				  unsigned long scratch)
{
	return pc;
}
#else
#define RETURN_MASK ((const char *)bs_return_hook + BS_POP_MASK + 4)

/* Goes back to where the stack trampoline or the return hook was entered. */
static const char *leave_own_part(const char *pc, const unsigned long **sp,
				  unsigned long scratch)
{
	const char *stubs = (const char *)bs_return_hook;

	if (pc > bs_stack_trampoline && pc < bs_stack_popped) {
		++*sp;
		return bs_stack_trampoline;
	}
	if (pc == RETURN_MASK)
		return stubs + ((scratch - BS_STUB_VALUE(0, BS_MASKED_PUSH)) &
				BS_POP_MASK);
	if (pc >= stubs && pc < RETURN_MASK)
		return stubs + ((pc - stubs) & BS_POP_MASK);
	return pc;
}
#endif

/* Is the traced function's ip the word at the stack pointer? */
static bool ip_on_top(const char *pc)
{
	return pc == bs_function_trampoline || pc == bs_function_resume ||
	       pc == bs_graph_trampoline || pc == bs_graph_resume ||
	       pc == bs_general_trampoline || pc == bs_general_resume ||
	       (pc >= bs_stack_trampoline && pc <= bs_stack_mask);
}

/* scratch[0] is %r11, or on i386 %ecx. */
void bs_leave_trampoline(struct bs_context *context)
{
	const char *pc = (const char *)context->pc;
	const unsigned long *sp = (const unsigned long *)context->sp;

	if (at_cli(pc, bs_function_trampoline) ||
	    at_cli(pc, bs_graph_trampoline) || at_cli(pc, bs_stack_mask) ||
	    at_cli(pc, bs_general_trampoline) || at_cli(pc, RETURN_MASK)) {
		/* Undo the pushf. */
		pc--;
		sp++;
	}
	pc = leave_own_part(pc, &sp, context->scratch[0]);
	if (ip_on_top(pc))
		pc = (const char *)*sp++;
	else if (pc == bs_return)
		pc = (const char *)context->scratch[0];

	context->pc = (unsigned long)pc;
	context->sp = (unsigned long)sp;
}
