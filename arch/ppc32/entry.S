/* SPDX-License-Identifier: MIT */
/* Traps, which begin in address space 0, and the switch between threads. */
#include <asm/asm.h>
#include <initcalls/levels.h>
#include <offsets.h>

/* Word @n of struct trap_frame or struct fault_frame. */
#define SLOT(n) FRAME_HEADER + (n) * 4(%r1)

	.macro	save name, slot
	mf\name	%r0
	stw	%r0, SLOT(\slot)
	.endm

	.macro	save_spr number, slot
	mfspr	%r0, \number
	stw	%r0, SLOT(\slot)
	.endm

	.macro	restore name, slot
	lwz	%r0, SLOT(\slot)
	mt\name	%r0
	.endm

	.macro	special_registers op, first
	\op	lr, \first
	\op	ctr, (\first + 1)
	\op	xer, (\first + 2)
	\op	cr, (\first + 3)
	.endm

	/* r1 is the back chain, and r2 stays with the CPU. */
	.macro	registers op
	.irp	reg, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12
	\op	\reg, SLOT(\reg)
	.endr
	.endm

	.section .trap.text, "ax"

/* The stack may miss in the TLB, which overwrites SRR0 and SRR1. */
VECTOR(trap_entry)
	mtspr	KEPT_R11, %r11
	mfsrr0	%r11
	mtspr	KEPT_PC, %r11
	mfsrr1	%r11
	mtspr	KEPT_MSR, %r11
	li	%r11, MSR_KERNEL
	set_msr	%r11
LABEL(interrupt_probe)
	lwz	%r11, -STACK_PROBE(%r1)
	mfspr	%r11, KEPT_R11
	stwu	%r1, -TRAP_FRAME_SIZE(%r1)
LABEL(interrupt_has_frame)
	stw	%r0, SLOT(0)
	registers stw
	stw	%r31, SLOT(13)
	special_registers save, 14
	save_spr KEPT_PC, 18
	save_spr KEPT_MSR, 19
	addi	%r3, %r1, FRAME_HEADER
	bl	handle_trap

	/* Another thread's reservation must not let this one's stwcx. succeed. */
	addi	%r3, %r1, FRAME_LR
	stwcx.	%r1, 0, %r3
	special_registers restore, 14
	lwz	%r0, SLOT(18)
	mtspr	KEPT_PC, %r0
	lwz	%r0, SLOT(19)
	mtspr	KEPT_MSR, %r0
	lwz	%r0, SLOT(0)
	registers lwz
	addi	%r1, %r1, TRAP_FRAME_SIZE
	/* Not even an instruction may miss from here on. */
	mtspr	KEPT_R11, %r11
	li	%r11, MSR_ME
	set_msr	%r11
	mfspr	%r11, KEPT_PC
	mtsrr0	%r11
	mfspr	%r11, KEPT_MSR
	mtsrr1	%r11
	mfspr	%r11, KEPT_R11
	rfi
END(trap_entry)

VECTOR(machine_check)
	mtspr	SPR_SPRG(3), %r11
	mfspr	%r11, SPR_MCSRR0
	mtsrr0	%r11
	mfspr	%r11, SPR_MCSRR1
	mtsrr1	%r11
	li	%r11, VECTOR_MACHINE_CHECK
	b	fault_entry
END(machine_check)

VECTOR(fault_vectors)
	.irp	number, 0, 2, 3, 5, 6, 7, 8, 9, 11, 12, 13, 14, 15
	.balign	16
LABEL(fault_\number)
	mtspr	SPR_SPRG(3), %r11
	li	%r11, \number
	b	fault_entry
	.endr
END(fault_vectors)

/* r11 is the vector. The fault stack is part of the image, so both spaces have it. */
FUNC(fault_entry)
	.cfi_undefined lr
	mtspr	SPR_SPRG(4), %r1
	lwz	%r1, CPU_FAULT_STACK_END(%r2)
	stwu	%r1, -FAULT_FRAME_SIZE(%r1)
	stmw	%r0, SLOT(0)
	save_spr SPR_SPRG(4), 1
	save_spr SPR_SPRG(3), 11
	special_registers save, 32
	save	srr0, 36
	save	srr1, 37
	save_spr SPR_DEAR, 38
	save_spr SPR_ESR, 39
	li	%r0, MSR_KERNEL
	set_msr	%r0
	addi	%r3, %r1, FRAME_HEADER
	mr	%r4, %r11
	bl	handle_fault
END(fault_entry)

/* Only an interrupt that is taken ends a wait, so for once its vector leads back here. */
FUNC(wait_masked)
	mfmsr	%r3
	li	%r0, .Lwoken@l
	mtspr	SPR_IVOR(VECTOR_EXTERNAL), %r0
	mtspr	SPR_IVOR(VECTOR_DECREMENTER), %r0
	isync
	wrteei	1
1:	wait
	b	1b
	.balign	16
.Lwoken:
	li	%r0, trap_entry@l
	mtspr	SPR_IVOR(VECTOR_EXTERNAL), %r0
	mtspr	SPR_IVOR(VECTOR_DECREMENTER), %r0
	set_msr	%r3
	blr
END(wait_masked)

	.text
FUNC(wait_for_interrupt)
	wrteei	1
	wait
	blr
END(wait_for_interrupt)

FUNC(arch_trap)
	trap
END(arch_trap)

FUNC(arch_switch)
	mflr	%r0
	stw	%r0, FRAME_LR(%r1)
	stwu	%r1, -SWITCH_FRAME_SIZE(%r1)
	.cfi_def_cfa_offset SWITCH_FRAME_SIZE
	.cfi_offset lr, FRAME_LR
	save	cr, 0
	stmw	%r14, SLOT(2)
	stw	%r1, 0(%r3)
	mr	%r1, %r4
	lmw	%r14, SLOT(2)
	restore	cr, 0
	addi	%r1, %r1, SWITCH_FRAME_SIZE
	.cfi_def_cfa_offset 0
	lwz	%r0, FRAME_LR(%r1)
	mtlr	%r0
	blr
END(arch_switch)

FUNC(thread_entry)
	.cfi_undefined lr
	bl	thread_main
END(thread_entry)
