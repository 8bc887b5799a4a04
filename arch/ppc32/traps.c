// SPDX-License-Identifier: MIT
#include <asm/cpu.h>
#include <kernel/arch.h>

#define ESR_TRAP BIT(25)
#define ESR_STORE BIT(23)

_Static_assert(FRAME_HEADER + sizeof(struct trap_frame) == TRAP_FRAME_SIZE &&
		       FRAME_HEADER + sizeof(struct fault_frame) ==
			       FAULT_FRAME_SIZE,
	       "see entry.S");

/* The vectors find the fault stack through r2. */
notrace void arch_init_cpu(struct cpu *cpu)
{
}

static notrace const char *exception_name(unsigned int vector,
					  unsigned long syndrome)
{
	switch (vector) {
	case VECTOR_MACHINE_CHECK:
		return "machine check";
	case VECTOR_DATA:
	case VECTOR_DATA_MISS:
		return syndrome & ESR_STORE ? "bad address in a store" :
					      "bad address in a load";
	case VECTOR_INSTRUCTION:
	case VECTOR_INSTRUCTION_MISS:
		return "bad address in a jump";
	case VECTOR_ALIGNMENT:
		return "misaligned access";
	case VECTOR_PROGRAM:
		return syndrome & ESR_TRAP ? "trap instruction" :
					     "undefined instruction";
	case VECTOR_FLOAT:
		return "floating-point instruction";
	case VECTOR_SYSTEM_CALL:
		return "system call";
	default:
		return "unexpected trap";
	}
}

notrace void handle_trap(struct trap_frame *frame)
{
	struct bs_context context = {
		.pc = frame->special.pc,
		.sp = (unsigned long)(frame + 1),
		.fp = frame->r31,
		.lr = frame->special.lr,
		.scratch = { frame->r[0], frame->special.ctr },
	};

	handle_interrupt(&context);
}

notrace void handle_fault(struct fault_frame *frame, unsigned int vector)
{
	struct special_registers *special = &frame->special;
	bool is_data = vector == VECTOR_DATA || vector == VECTOR_DATA_MISS;
	struct fault fault = {
		.address = is_data ? frame->address : 0,
		.register_names =
			"r0 r1 r2 r3 r4 r5 r6 r7 r8 r9 r10 r11 r12 r13 r14 r15 r16 r17 r18 r19 "
			"r20 r21 r22 r23 r24 r25 r26 r27 r28 r29 r30 r31 lr ctr xer cr pc msr",
		.registers = frame->r,
	};

	if (special->pc >= (unsigned long)interrupt_probe &&
	    special->pc < (unsigned long)interrupt_has_frame) {
		frame->r[11] = read_spr(KEPT_R11);
		special->pc = read_spr(KEPT_PC);
		special->msr = read_spr(KEPT_MSR);
	}
	fault.context = (struct bs_context){
		.pc = special->pc,
		.sp = frame->r[1],
		.fp = frame->r[31],
		.lr = special->lr,
		.scratch = { frame->r[0], special->ctr },
	};
	handle_exception(&fault, "%s (IVOR%u, ESR %#lx, DEAR %#lx)",
			 exception_name(vector, frame->syndrome), vector,
			 frame->syndrome, frame->address);
}
