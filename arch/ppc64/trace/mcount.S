/* SPDX-License-Identifier: MIT */
/*
 * -pg -mprofile-kernel makes a call before the prologue, with the function's
 * return address in r0. The function may expect that in both r0 and LR.
 * Plain -pg, which is all that clang has, makes an ordinary call after it.
 */
#define CPU %r10
#include <trace/shortcuts.inc>

	.macro	go_on_hooked
	address	%r11, bs_portable_return
	mtlr	%r11
	mr	%r0, %r11
	ld	%r11, CHAIN(%r1)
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
	mflr	%r12
	lwz	%r12, -8(%r12)
	xoris	%r12, %r12, 0x7c08	/* mflr r0 */
	cmplwi	%r12, 0x02a6
	bne-	bs_after_prologue
.Lbefore_prologue:
	std	%r11, CHAIN(%r1)
	mflr	%r11
	mtctr	%r11
	mtlr	%r0
	std	CPU, SPILL(%r1)
	if_port_is_asked .Lclosed
	find_cpu
	ld	%r12, BS_STATE_STACK_LOW(CPU)
	sub	%r12, %r1, %r12
	unless_below %r12, BS_STATE_STACK_SIZE(CPU), .Lunhooked
	lock	.Lclosed
	address	%r12, bs_portable_return
	sub	%r11, %r11, %r12
	lwz	%r12, BS_STATE_RECORDED_HOOK(CPU)
	add	%r11, %r11, %r12
	portable_entry
	go_on_hooked

	portable_others recorded_caller
END(_mcount)

#define LATE_FRAME (HEADER + 32 * 8)

	.type	bs_after_prologue, %function
bs_after_prologue:
	.cfi_startproc
#if _CALL_ELF == 1
	/* A nested function puts "std r11, 24(r1)" between its mflr and the call. */
	xoris	%r12, %r12, 0x7c08 ^ 0xf961
	cmplwi	%r12, 24
	beq	.Lbefore_prologue
#endif
	mflr	%r0
	std	%r0, LR_SAVE(%r1)
	stdu	%r1, -LATE_FRAME(%r1)
	.cfi_def_cfa_offset LATE_FRAME
	.cfi_offset lr, LR_SAVE
	.irp	n, 3, 4, 5, 6, 7, 8, 9, 10, 23, 24, 25, 26, 27, 28, 29, 30, 31
	std	\n, HEADER + 8 * \n(%r1)
	.endr
	mr	%r3, %r0
	addi	%r6, %r1, LATE_FRAME
	ld	%r5, 0(%r6)
	addi	%r4, %r5, LR_SAVE
	addi	%r7, %r1, HEADER
	bl	bs_mcount
	nop
	addi	%r1, %r1, LATE_FRAME
	ld	%r0, LR_SAVE(%r1)
	mtlr	%r0
	blr
END(bs_after_prologue)
