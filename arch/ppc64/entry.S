/* SPDX-License-Identifier: MIT */
/* Traps and the switch between threads. */
#include <asm/asm.h>
#include <offsets.h>

/* Word @n of struct trap_frame or struct fault_frame. */
#define SLOT(n) FRAME_HEADER + (n) * 8(%r1)

	/* Leaves the old r1 in SPRG0, and \vector in r4. */
	.macro	to_fault_stack vector
	mtsprg	0, %r1
	ld	%r1, CPU_FAULT_STACK_END(%r13)
	stdu	%r1, -FAULT_FRAME_SIZE(%r1)
	std	%r4, SLOT(4)
	li	%r4, \vector
	.endm

/* traps_init() copies these to address 0. Vectors are 32 bytes apart or more. */
	.section .init.rodata, "a"
	.balign	32
LABEL(vectors)
	.set	.Lvector, 0
	.rept	VECTORS_SIZE / 32
	.if	.Lvector == VECTOR_EXTERNAL || .Lvector == VECTOR_DECREMENTER
	stdu	%r1, -TRAP_FRAME_SIZE(%r1)
	std	%r4, SLOT(4)
	li	%r4, .Lvector
	ba	trap_entry
	.else
	to_fault_stack .Lvector
	ba	fault_entry
	.endif
	.balign	32, 0
	.set	.Lvector, .Lvector + 32
	.endr

	/* r1 is the back chain, r2 never changes, and r13 stays with the CPU. */
	.macro	registers op
	.irp	reg, 0, 3, 5, 6, 7, 8, 9, 10, 11, 12
	\op	\reg, SLOT(\reg)
	.endr
	.endm

	.macro	special_registers op, first=14
	\op	lr, \first
	\op	ctr, (\first + 1)
	\op	xer, (\first + 2)
	\op	cr, (\first + 3)
	\op	srr0, (\first + 4)
	\op	srr1, (\first + 5)
	.endm

	.macro	save name, slot
	mf\name	%r0
	std	%r0, SLOT(\slot)
	.endm

	.macro	restore name, slot
	ld	%r0, SLOT(\slot)
	mt\name	%r0
	.endm

/* Near the head of the image, as an absolute branch reaches the first 32 MiB. */
	.section .trap.text, "ax"
FUNC(trap_entry)
	.cfi_undefined lr
	registers std
	std	%r31, SLOT(13)
	special_registers save
	address	%r2, .TOC.
	addi	%r3, %r1, FRAME_HEADER
	bl	handle_trap

	li	%r0, 0
	mtmsrd	%r0, 1			/* not recoverable while SRR0 is in use */
	addi	%r3, %r1, FRAME_LR
	/* Another thread's reservation must not let this one's stdcx. succeed. */
	stdcx.	%r1, 0, %r3
	special_registers restore
	registers ld
	ld	%r4, SLOT(4)
	addi	%r1, %r1, TRAP_FRAME_SIZE
	rfid
END(trap_entry)

/* The vectors may still be the firmware's, so this does by hand what they would. */
FUNC(arch_trap)
	mflr	%r0
	mtsrr0	%r0
	mfmsr	%r0
	mtsrr1	%r0
	to_fault_stack 0
	b	fault_entry
END(arch_trap)

FUNC(fault_entry)
	.cfi_undefined lr
	.irp	reg, 0, 2, 3, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, \
		19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
	std	\reg, SLOT(\reg)
	.endr
	mfsprg	%r0, 0
	std	%r0, SLOT(1)
	special_registers save, 32
	address	%r2, .TOC.
	addi	%r3, %r1, FRAME_HEADER
	bl	handle_fault
END(fault_entry)

	.text
FUNC(arch_switch)
	push_callee_saved SWITCH_FRAME_SIZE
	std	%r1, 0(%r3)
	mr	%r1, %r4
	pop_callee_saved SWITCH_FRAME_SIZE
	blr
END(arch_switch)

FUNC(thread_entry)
	.cfi_undefined lr
	bl	thread_main
END(thread_entry)
