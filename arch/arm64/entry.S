/* SPDX-License-Identifier: MIT */
/* Traps and the switch between threads. */
#include <asm/cpu.h>
#include <initcalls/levels.h>
#include <lib/linkage.h>

#define VECTOR_IRQ 5
#define SPSR_SP_EL1_BIT 0

	.text
	.balign	2048
FUNC(vectors)
	.cfi_undefined x30
	.irp	vector, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	.balign	128
	.if	\vector == VECTOR_IRQ
	/* A fault here overwrites ELR, so handle_fault() finds it in TPIDRRO_EL0. */
	msr	tpidr_el0, x0
	mrs	x0, elr_el1
	msr	tpidrro_el0, x0
	sub	x0, sp, #STACK_PROBE
LABEL(interrupt_probe)
	ldr	x0, [x0]
	mrs	x0, tpidr_el0
	stp	x0, x1, [sp, #-TRAP_FRAME_SIZE]!
	b	trap_entry
	.else
	msr	spsel, #0		/* SP_EL0 is the fault stack */
	stp	x0, x1, [sp, #-FAULT_FRAME_SIZE]!
	b	fault_entry
	.endif
	.endr
END(vectors)

	/* The rest of struct trap_frame's registers, by stp or ldp. */
	.macro	registers op
	\op	x2, x3, [sp, #16]
	\op	x4, x5, [sp, #32]
	\op	x6, x7, [sp, #48]
	\op	x8, x9, [sp, #64]
	\op	x10, x11, [sp, #80]
	\op	x12, x13, [sp, #96]
	\op	x14, x15, [sp, #112]
	\op	x16, x17, [sp, #128]
	\op	x18, x29, [sp, #144]
	.endm

FUNC(trap_entry)
	.cfi_undefined x30
	registers stp
	mrs	x2, elr_el1
	mrs	x3, spsr_el1
	stp	x30, x2, [sp, #160]
	str	x3, [sp, #176]
	mov	x0, sp
	bl	handle_trap
	ldp	x30, x2, [sp, #160]
	ldr	x3, [sp, #176]
	msr	elr_el1, x2
	msr	spsr_el1, x3
	registers ldp
	ldp	x0, x1, [sp], #TRAP_FRAME_SIZE
	eret
END(trap_entry)

/* Completes a struct fault_frame. */
FUNC(fault_entry)
	.cfi_undefined x30
	.irp	n, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, \
		19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30
	str	x\n, [sp, #\n * 8]
	.endr
	mrs	x2, elr_el1
	mrs	x3, spsr_el1
	add	x1, sp, #FAULT_FRAME_SIZE
	tbz	x3, #SPSR_SP_EL1_BIT, 1f
	msr	spsel, #1
	mov	x1, sp
	msr	spsel, #0
1:	stp	x1, x2, [sp, #31 * 8]
	str	x3, [sp, #33 * 8]
	mov	x0, sp
	bl	handle_fault
END(fault_entry)

FUNC(arch_trap)
	udf	#0
END(arch_trap)

	.macro	callee_saved op
	\op	x19, x20, [sp]
	\op	x21, x22, [sp, #16]
	\op	x23, x24, [sp, #32]
	\op	x25, x26, [sp, #48]
	\op	x27, x28, [sp, #64]
	\op	x29, x30, [sp, #80]
	.endm

FUNC(arch_switch)
	sub	sp, sp, #SWITCH_FRAME_SIZE
	.cfi_def_cfa_offset SWITCH_FRAME_SIZE
	callee_saved stp
	mov	x2, sp
	str	x2, [x0]
	mov	sp, x1
	callee_saved ldp
	add	sp, sp, #SWITCH_FRAME_SIZE
	.cfi_def_cfa_offset 0
	ret
END(arch_switch)

FUNC(thread_entry)
	.cfi_undefined x30
	bl	thread_main
END(thread_entry)
