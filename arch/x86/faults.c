// SPDX-License-Identifier: MIT
/* Says what an exception was, and where a backtrace should start. */
#include <asm/cpu.h>
#include <kernel/arch.h>

static const char *const exception_names[NR_EXCEPTIONS] = {
	[0] = "divide error",
	[1] = "debug trap",
	[2] = "non-maskable interrupt",
	[3] = "breakpoint",
	[6] = "undefined instruction",
	[7] = "floating-point instruction",
	[VECTOR_DOUBLE_FAULT] = "double fault",
	[12] = "stack fault",
	[13] = "general protection fault",
	[VECTOR_PAGE_FAULT] = "page fault",
	[18] = "machine check",
};

notrace void report_fault(struct fault *fault, unsigned long vector,
			  unsigned long error)
{
	const char *name = exception_names[vector] ?: "unexpected trap";
	struct bs_context *context = &fault->context;
	const unsigned long *stack = (const void *)context->sp;

	if (vector != VECTOR_PAGE_FAULT)
		handle_exception(fault, "%s (vector %lu, error code %#lx)",
				 name, vector, error);
	__asm__ volatile("mov %%cr2, %0" : "=r"(fault->address));
	if (context->pc == (unsigned long)interrupt_entry) {
		/* After the pc, %cs and the flags, only x86-64 pushes sp. */
		context->pc = stack[0];
		context->sp = NARROW_WORDS ? (unsigned long)(stack + 3) :
					     stack[3];
	} else if (context->pc == fault->address) {
		/* After a call through a bad pointer, find the caller. */
		context->lr = *stack;
		context->sp += sizeof(long);
	}
	handle_exception(fault, "%s (address %#lx, error code %#lx)", name,
			 fault->address, error);
}
