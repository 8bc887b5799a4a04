// SPDX-License-Identifier: MIT
#include <asm/cpu.h>
#include <kernel/arch.h>
#include <trace/unwind.h>

#define SCAUSE_INTERRUPT BIT(63)

_Static_assert(sizeof(struct trap_frame) == TRAP_FRAME_SIZE, "see entry.S");

static notrace const char *exception_name(unsigned long cause)
{
	static const char *const names[] = {
		"misaligned instruction", "instruction access fault",
		"illegal instruction",	  "breakpoint",
		"misaligned load",	  "load access fault",
		"misaligned store",	  "store access fault",
	};

	return cause < ARRAY_SIZE(names) ? names[cause] : "unexpected trap";
}

notrace void handle_trap(struct trap_frame *frame)
{
	struct bs_context context = {
		.pc = frame->pc,
		.sp = (unsigned long)(frame + 1),
		.fp = frame->fp,
		.lr = frame->ra,
		.scratch = { frame->t[0] },
	};
	unsigned long cause = csr_read(scause);

	if (cause & SCAUSE_INTERRUPT) {
		handle_interrupt(&context);
		return;
	}
	handle_exception(&context, "%s (scause %#lx, stval %#lx)",
			 exception_name(cause), cause, csr_read(stval));
}
