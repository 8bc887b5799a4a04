// SPDX-License-Identifier: MIT
#include <asm/cpu.h>
#include <asm/hcall.h>
#include <kernel/arch.h>

#define MODE_INTERRUPT_ENDIANNESS 4
#define MODE_LITTLE_ENDIAN (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)

#define VECTOR_DATA 0x300
#define SRR1_TRAP 0x20000
#define DSISR_STORE 0x2000000
/* The smallest on any 64-bit CPU. */
#define CACHE_BLOCK_SIZE 32

/* This overwrites Open Firmware's own vectors, so it comes after quiescing. */
void __init traps_init(void)
{
	long status;

	memcpy(NULL, vectors, VECTORS_SIZE);
	for (unsigned long at = 0; at < VECTORS_SIZE; at += CACHE_BLOCK_SIZE)
		__asm__ volatile("dcbst 0, %0; sync; icbi 0, %0"
				 :
				 : "r"(at)
				 : "memory");
	__asm__ volatile("sync; isync" ::: "memory");

	/* This holds for every CPU, also those that start later. */
	status = hcall(H_SET_MODE, MODE_LITTLE_ENDIAN,
		       MODE_INTERRUPT_ENDIANNESS, 0, 0)
			 .status;
	if (status != H_SUCCESS)
		panic("the hypervisor refuses the interrupts' byte order: status %ld",
		      status);
}

/* The vectors find the fault stack through r13. */
notrace void arch_init_cpu(struct cpu *cpu)
{
}

static notrace const char *exception_name(unsigned int vector, u64 srr1)
{
	switch (vector) {
	case 0x000:
	case 0x400:
	case 0x480:
		return "bad address in a jump";
	case 0x100:
		return "system reset";
	case 0x200:
		return "machine check";
	case VECTOR_DATA:
		return read_register(dsisr) & DSISR_STORE ?
			       "bad address in a store" :
			       "bad address in a load";
	case 0x380:
		return "bad address in a load or store";
	case 0x600:
		return "misaligned access";
	case 0x700:
		return srr1 & SRR1_TRAP ? "trap instruction" :
					  "undefined instruction";
	case 0x800:
	case 0xf20:
	case 0xf40:
		return "floating-point or vector instruction";
	case 0xc00:
		return "system call";
	default:
		return "unexpected trap";
	}
}

/* A trap turns translation off, so this much cannot fault on a full stack. */
notrace void handle_trap(struct trap_frame *frame, unsigned int vector)
{
	struct bs_context context = {
		.pc = frame->pc,
		.sp = (unsigned long)(frame + 1) + RED_ZONE,
		.fp = frame->r31,
		.lr = frame->lr,
		.scratch = { frame->r[11], frame->ctr },
	};

	irq_note_trap(vector, frame->msr);
	handle_interrupt(&context);
}

/* The report runs with translation off. */
notrace void handle_fault(const struct fault_frame *frame, unsigned int vector)
{
	u64 dar = read_register(dar);
	struct fault fault = {
		.context = { frame->pc,
			     frame->r[1],
			     frame->r[31],
			     frame->lr,
			     { frame->r[11], frame->ctr },
			     NULL },
		.address = vector == VECTOR_DATA ? dar : 0,
		.register_names =
			"r0 r1 r2 r3 r4 r5 r6 r7 r8 r9 r10 r11 r12 r13 r14 r15 r16 r17 r18 r19 "
			"r20 r21 r22 r23 r24 r25 r26 r27 r28 r29 r30 r31 lr ctr xer cr pc msr",
		.registers = frame->r,
	};

	handle_exception(&fault, "%s (vector %#x, SRR1 %#lx, DAR %#llx)",
			 exception_name(vector, frame->msr), vector, frame->msr,
			 dar);
}
