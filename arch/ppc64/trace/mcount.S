/* SPDX-License-Identifier: MIT */
/*
 * -pg -mprofile-kernel makes a call before the prologue, with the function's
 * return address in r0. The function may expect that in both r0 and LR.
 */
#define CPU %r10
#include <trace/shortcuts.inc>

	.macro	go_on_hooked
	address	%r11, bs_portable_return
	mtlr	%r11
	mr	%r0, %r11
	bctr
	.endm

	/* The ip at head has been moved as far as the caller has to be. */
	.macro	recorded_caller
	mflr	%r0
	mfctr	%r11
	sub	%r0, %r0, %r11
	lwz	%r11, 4(%r12)
	add	%r0, %r0, %r11
	.endm

	.text
FUNC(_mcount)
	mflr	%r11
	mtctr	%r11
	mtlr	%r0
	std	CPU, SPILL(%r1)
	find_cpu
	ld	%r12, BS_STATE_STACK_LOW(CPU)
	sub	%r12, %r1, %r12
	unless_below %r12, BS_STATE_STACK_SIZE(CPU), .Lunhooked
	lock	.Lclosed
	address	%r12, bs_portable_return
	sub	%r11, %r11, %r12
	lwz	%r12, BS_STATE_RECORDED_HOOK(CPU)
	add	%r11, %r11, %r12
	portable_entry go_on_hooked, recorded_caller
END(_mcount)
