// SPDX-License-Identifier: MIT
#include <asm/cpu.h>
#include <kernel/arch.h>
#include <kernel/cpu.h>

/* From system mode: another's copy of sp or lr. Any low register is the same in both. */
#define read_banked(mode, name)                                      \
	({                                                           \
		unsigned long value_;                                \
		__asm__ volatile("cps %1; mov %0, " #name "; cps %2" \
				 : "=l"(value_)                      \
				 : "i"(mode), "i"(MODE_SYSTEM));     \
		value_;                                              \
	})

notrace void arch_init_cpu(struct cpu *cpu)
{
	__asm__ volatile("cps %1; mov sp, %0; cps %2"
			 :
			 : "l"(cpu->fault_stack_end), "i"(MODE_SYSTEM),
			   "i"(MODE_SVC));
}

notrace void handle_trap(struct trap_frame *frame)
{
	struct bs_context context = {
		.pc = frame->pc,
		.sp = (unsigned long)(frame + 1),
		.fp = frame->r7,
		.lr = frame->lr,
		.scratch = { frame->ip, frame->r11 },
	};

	handle_interrupt(&context);
}

/* Makes @frame what the code that faulted had. */
static notrace void complete_frame(struct fault_frame *frame,
				   enum vector vector)
{
	unsigned int mode = frame->psr & MODE_MASK;

	if (vector == VECTOR_UNDEFINED || vector == VECTOR_SVC)
		frame->pc -= frame->psr & PSR_THUMB ? 2 : 4;
	else
		frame->pc -= vector == VECTOR_DATA ? 8 : 4;
	if (frame->pc == (unsigned long)interrupt_probe)
		frame->pc = read_banked(MODE_IRQ, lr);
	frame->sp = (unsigned long)(frame + 1);
	if (mode != MODE_SYSTEM) {
		frame->sp = read_banked(MODE_SVC, sp);
		frame->lr = read_banked(MODE_SVC, lr);
	}
}

notrace void handle_fault(struct fault_frame *frame, enum vector vector)
{
	struct fault fault = {
		.register_names =
			"r0 r1 r2 r3 r4 r5 r6 r7 r8 r9 r10 r11 ip sp lr pc psr",
		.registers = frame->r,
	};

	complete_frame(frame, vector);
	fault.context = (struct bs_context){
		.pc = frame->pc,
		.sp = frame->sp,
		.fp = frame->r[7],
		.lr = frame->lr,
		.scratch = { frame->r[12], frame->r[11] },
	};
	if (vector == VECTOR_DATA) {
		fault.address = read_sysreg(dfar);
		handle_exception(&fault, "data abort (DFSR %#x, DFAR %#lx)",
				 read_sysreg(dfsr), fault.address);
	}
	if (vector == VECTOR_PREFETCH)
		handle_exception(&fault, "prefetch abort (IFSR %#x, IFAR %#x)",
				 read_sysreg(ifsr), read_sysreg(ifar));
	handle_exception(&fault, "%s",
			 vector == VECTOR_UNDEFINED ? "undefined instruction" :
			 vector == VECTOR_SVC	    ? "supervisor call" :
						      "unexpected trap");
}
