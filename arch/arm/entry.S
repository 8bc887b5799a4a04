/* SPDX-License-Identifier: MIT */
/* Traps and the switch between threads. */
#include <asm/cpu.h>
#include <initcalls/levels.h>
#include <lib/linkage.h>

#define VECTOR_IRQ 6

	.syntax	unified
	.arm
	.text
	.balign	32
FUNC(vectors)
	.cfi_undefined lr
	.irp	vector, 0, 1, 2, 3, 4, 5, 6, 7
	.if	\vector == VECTOR_IRQ
	b	trap_entry
	.else
	b	.Lfault\vector
	.endif
	.endr

	/* Each leaves room for sp in a struct fault_frame. */
	.irp	vector, 0, 1, 2, 3, 4, 5, 7
.Lfault\vector:
	srsdb	sp!, #MODE_SYSTEM
	cpsid	if, #MODE_SYSTEM
	push	{r0, lr}
	push	{r0-r12}
	mov	r1, #\vector
	b	fault_entry
	.endr
END(vectors)

FUNC(fault_entry)
	.cfi_undefined lr
	mov	r0, sp
	bic	sp, sp, #7
	bl	handle_fault
END(fault_entry)

/* IRQ mode has no stack. All runs on the interrupted one, in supervisor mode. */
FUNC(trap_entry)
	.cfi_undefined lr
	sub	lr, lr, #4
	cps	#MODE_SVC
LABEL(interrupt_probe)
	str	r0, [sp, #-STACK_PROBE]
	cps	#MODE_IRQ
	srsdb	sp!, #MODE_SVC
	cps	#MODE_SVC
	push	{r0-r4, r7, r11, ip, lr}
	mov	r4, sp
	mov	r0, sp
	bic	sp, sp, #7
	bl	handle_trap
	mov	sp, r4
	pop	{r0-r4, r7, r11, ip, lr}
	clrex			/* another thread may have been between ldrex and strex */
	rfeia	sp!
END(trap_entry)

FUNC(arch_trap)
	udf	#0
END(arch_trap)

FUNC(arch_switch)
	push	{r4-r12, lr}
	.cfi_def_cfa_offset SWITCH_FRAME_SIZE
	str	sp, [r0]
	mov	sp, r1
	pop	{r4-r12, pc}
END(arch_switch)

FUNC(thread_entry)
	.cfi_undefined lr
	bl	thread_main
END(thread_entry)
