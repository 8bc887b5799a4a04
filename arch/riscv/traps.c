// SPDX-License-Identifier: MIT
#include <asm/cpu.h>
#include <kernel/arch.h>
#include <kernel/cpu.h>

enum { PC, RA, SP, T0 = 5, S0 = 8, INTERRUPTED_PC = 32 };

_Static_assert(sizeof(struct trap_frame) == TRAP_FRAME_SIZE, "see entry.S");

notrace void arch_init_cpu(struct cpu *cpu)
{
	csr_write(sscratch, cpu->fault_stack_end);
	mmu_enable();
}

static notrace const char *exception_name(unsigned long cause)
{
	static const char *const names[] = {
		"misaligned instruction",
		"instruction access fault",
		"illegal instruction",
		"breakpoint",
		"misaligned load",
		"load access fault",
		"misaligned store",
		"store access fault",
		[12] = "instruction page fault",
		[13] = "load page fault",
		[15] = "store page fault",
	};

	return (cause < ARRAY_SIZE(names) ? names[cause] : NULL) ?:
		       "unexpected trap";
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

	handle_interrupt(&context);
}

notrace void handle_fault(const unsigned long *x)
{
	unsigned long cause = csr_read(scause);
	struct fault fault = {
		.context = { x[PC], x[SP], x[S0], x[RA], { x[T0], 0 }, NULL },
		.address = csr_read(stval),
		.register_names =
			"pc ra sp gp tp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 "
			"s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 t3 t4 t5 t6",
		.registers = x,
	};

	if (x[PC] == (unsigned long)interrupt_probe)
		fault.context.pc = x[INTERRUPTED_PC];
	handle_exception(&fault, "%s (scause %#lx, stval %#lx)",
			 exception_name(cause), cause, fault.address);
}
