/* SPDX-License-Identifier: MIT */
/* Traps and the switch between threads. */
#include <asm/asm.h>

/* Word @n of struct trap_frame. */
#define SLOT(n) FRAME_HEADER + (n) * 8(%r1)

/* traps_init() copies these to address 0. Vectors are 32 bytes apart or more. */
	.section .init.rodata, "a"
	.balign	32
LABEL(vectors)
	.rept	VECTORS_SIZE / 32
1:	stdu	%r1, -TRAP_FRAME_SIZE(%r1)
	std	%r4, SLOT(4)
	li	%r4, 1b - vectors
	ba	trap_entry
	.fill	4, 4, 0
	.endr

	/* r1 is the back chain, r2 never changes, and r13 stays with the CPU. */
	.macro	registers op
	.irp	reg, 0, 3, 5, 6, 7, 8, 9, 10, 11, 12
	\op	\reg, SLOT(\reg)
	.endr
	.endm

	.macro	special_registers op
	\op	lr, 14
	\op	ctr, 15
	\op	xer, 16
	\op	cr, 17
	\op	srr0, 18
	\op	srr1, 19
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
