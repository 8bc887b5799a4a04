// SPDX-License-Identifier: MIT
#include <asm/cpu.h>
#include <kernel/arch.h>
#include <kernel/cpu.h>

#define CLASS_DATA_ABORT 0x25

notrace void arch_init_cpu(struct cpu *cpu)
{
	write_sysreg(sp_el0, cpu->fault_stack_end);
}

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
	case CLASS_DATA_ABORT:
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

notrace void handle_trap(struct trap_frame *frame)
{
	struct bs_context context = {
		.pc = frame->pc,
		.sp = (unsigned long)(frame + 1),
		.fp = frame->fp,
		.lr = frame->lr,
		.scratch = { frame->x[9], frame->x[17] },
	};

	handle_interrupt(&context);
}

notrace void handle_fault(const struct fault_frame *frame)
{
	u64 esr = read_sysreg(esr_el1), far = read_sysreg(far_el1);
	struct fault fault = {
		.context = { frame->pc,
			     frame->sp,
			     frame->x[29],
			     frame->x[30],
			     { frame->x[9], frame->x[17] },
			     NULL },
		.address = (esr >> 26 & 0x3f) == CLASS_DATA_ABORT ? far : 0,
		.register_names =
			"x0 x1 x2 x3 x4 x5 x6 x7 x8 x9 x10 x11 x12 x13 x14 x15 x16 x17 "
			"x18 x19 x20 x21 x22 x23 x24 x25 x26 x27 x28 x29 lr sp pc pstate",
		.registers = frame->x,
	};

	if (frame->pc == (unsigned long)interrupt_probe)
		fault.context.pc = read_sysreg(tpidrro_el0);
	handle_exception(&fault, "%s (ESR %#llx, FAR %#llx)",
			 exception_name(esr), esr, far);
}
