// SPDX-License-Identifier: MIT
#include <asm/cpu.h>
#include <kernel/arch.h>
#include <trace/unwind.h>

#define VECTOR_IRQ 5

static notrace const char *exception_name(u64 esr)
{
	switch (esr >> 26 & 0x3f) {
	case 0x00:
		return "undefined instruction";
	case 0x07:
		return "floating-point or vector instruction";
	case 0x21:
		return "instruction abort";
	case 0x22:
		return "misaligned pc";
	case 0x25:
		return "data abort";
	case 0x26:
		return "misaligned stack pointer";
	case 0x2f:
		return "system error";
	case 0x3c:
		return "breakpoint";
	default:
		return "unexpected trap";
	}
}

notrace void handle_trap(struct trap_frame *frame, unsigned int vector)
{
	struct bs_context context = {
		.pc = frame->pc,
		.sp = (unsigned long)(frame + 1),
		.fp = frame->fp,
		.lr = frame->lr,
		.scratch = { frame->x[9], frame->x[17] },
	};
	u64 esr;

	if (vector == VECTOR_IRQ) {
		handle_interrupt(&context);
		return;
	}
	esr = read_sysreg(esr_el1);
	handle_exception(&context, "%s (ESR %#llx, FAR %#llx)",
			 exception_name(esr), esr, read_sysreg(far_el1));
}
