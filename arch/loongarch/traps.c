// SPDX-License-Identifier: MIT
#include <asm/cpu.h>
#include <kernel/arch.h>
#include <kernel/cpu.h>

enum { PC, RA, SP = 3, T0 = 12, FP = 22 };

_Static_assert(sizeof(struct trap_frame) == TRAP_FRAME_SIZE, "see entry.S");

notrace void arch_init_cpu(struct cpu *cpu)
{
	csr_write(CSR_FAULT_STACK, cpu->fault_stack_end);
	mmu_enable();
}

static notrace const char *exception_name(unsigned long code)
{
	static const char *const names[] = {
		[1] = "load page fault",
		"store page fault",
		"instruction page fault",
		[8] = "address error",
		"misaligned access",
		"bounds check",
		"system call",
		"breakpoint",
		"illegal instruction",
		"privileged instruction",
		"floating-point instruction",
		"vector instruction",
		"vector instruction",
	};

	return (code < ARRAY_SIZE(names) ? names[code] : NULL) ?:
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

notrace void handle_fault(const unsigned long *r)
{
	unsigned long code = csr_read(CSR_ESTAT) >> 16 & 0x3f;
	struct fault fault = {
		.context = { r[PC], r[SP], r[FP], r[RA], { r[T0], 0 }, NULL },
		.address = csr_read(CSR_BADV),
		.register_names =
			"pc ra tp sp a0 a1 a2 a3 a4 a5 a6 a7 t0 t1 t2 t3 t4 t5 "
			"t6 t7 t8 r21 fp s0 s1 s2 s3 s4 s5 s6 s7 s8",
		.registers = r,
	};

	if (r[PC] == (unsigned long)interrupt_probe)
		fault.context.pc = csr_read(CSR_INTERRUPTED_PC);
	handle_exception(&fault, "%s (Ecode %#lx, BADV %#lx)",
			 exception_name(code), code, fault.address);
}
