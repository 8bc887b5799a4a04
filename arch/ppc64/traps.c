// SPDX-License-Identifier: MIT
#include <asm/cpu.h>
#include <asm/hcall.h>
#include <kernel/arch.h>
#include <trace/unwind.h>

#define MODE_INTERRUPT_ENDIANNESS 4
#define MODE_LITTLE_ENDIAN 1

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
		panic("the hypervisor refuses little-endian interrupts: status %ld",
		      status);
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
	case 0x300:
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

/* A trap turns translation off. An exception's report runs without it. */
notrace void handle_trap(struct trap_frame *frame, unsigned int vector)
{
	struct bs_context context = {
		.pc = frame->pc,
		.sp = (unsigned long)(frame + 1) + RED_ZONE,
		.fp = frame->r31,
		.lr = frame->lr,
		.scratch = { frame->r[11], frame->ctr },
	};

	if (vector == VECTOR_EXTERNAL || vector == VECTOR_DECREMENTER) {
		msr_set(frame->msr & (MSR_IR | MSR_DR | MSR_RI));
		irq_note_vector(vector);
		handle_interrupt(&context);
		return;
	}
	handle_exception(&context, "%s (vector %#x, SRR1 %#llx, DAR %#llx)",
			 exception_name(vector, frame->msr), vector, frame->msr,
			 read_register(dar));
}
