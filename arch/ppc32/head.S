/* SPDX-License-Identifier: MIT */
/* From a loader that follows ePAPR, or from its spin table, to C. */
#include <asm/asm.h>
#include <offsets.h>

#define TCR_DECREMENTER 0x04000000

	/* Starts a stack that ends at r1, with a back chain that ends too. */
	.macro	first_frame
	li	%r0, 0
	stwu	%r0, -FRAME_HEADER(%r1)
	.endm

	.section .head.text, "ax"

/* r3 is the device tree. */
FUNC(_start)
	.cfi_undefined lr
	mr	%r31, %r3
	address	%r3, bss_start
	address	%r4, bss_end
	li	%r0, 0
1:	.irp	offset, 0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60
	stw	%r0, \offset(%r3)
	.endr
	addi	%r3, %r3, 64
	cmplw	%r3, %r4
	blt	1b

	address	%r2, cpus
	address	%r1, boot_stack_end
	first_frame
	bl	mmu_early_init
	bl	set_up_cpu
	mr	%r3, %r31
	bl	boot_entry
END(_start)

/* r3 is the struct cpu. */
FUNC(secondary_start)
	.cfi_undefined lr
	mr	%r2, %r3
	bl	set_up_cpu
	lwz	%r1, CPU_STACK_END(%r2)
	first_frame
	mr	%r3, %r2
	bl	secondary_entry
END(secondary_start)

	.macro	set_vector number, label
	li	%r0, \label@l
	mtspr	SPR_IVOR(\number), %r0
	.endm

/* Uses no stack, and returns in the kernel's address space. */
FUNC(set_up_cpu)
	lis	%r0, _start@h
	mtspr	SPR_IVPR, %r0
	.irp	number, 0, 2, 3, 5, 6, 7, 8, 9, 11, 12, 15
	set_vector \number, fault_\number
	.endr
	set_vector VECTOR_MACHINE_CHECK, machine_check
	set_vector VECTOR_EXTERNAL, trap_entry
	set_vector VECTOR_DECREMENTER, trap_entry
	set_vector VECTOR_DATA_MISS, data_miss
	set_vector VECTOR_INSTRUCTION_MISS, instruction_miss
	lis	%r0, TCR_DECREMENTER@h
	mtspr	SPR_TCR, %r0
	li	%r3, MSR_KERNEL
	b	flush_tlb_then_set_msr
END(set_up_cpu)
