/* SPDX-License-Identifier: MIT */
/*
 * GCC's -pg makes its call before the prologue, with the return address at RET.
 * clang's makes an ordinary call after it. The instructions around the call tell which.
 */
#define CPU %r12
#include <trace/shortcuts.inc>

/* The first halves of instructions. */
#define STWU_SP 0x9421 /* stwu r1, n(r1) */
#define STW_R0 0x9001 /* stw r0, n(r1) */
#define STW_CHAIN 0x9161 /* stw r11, n(r1) */
#define LWZ_CHAIN 0x8161 /* lwz r11, n(r1) */
#define LA_COUNTER 0x380c /* addi r0, r12, n */

/* In which a nested function keeps its static chain across the call. */
#define CHAIN_FRAME 16
#define LATE_FRAME (16 + 32 * 4)

	/* Compares the half word at \offset from the ip. */
	.macro	compare offset, half
	lhz	%r0, \offset(%r11)
	cmplwi	%r0, \half
	.endm

	/* The ip in CTR has been moved as far as the caller has to be. */
	.macro	recorded_caller
	load_ret
	mflr	%r11
	sub	%r0, %r0, %r11
	mfctr	%r11
	add	%r0, %r0, %r11
	.endm

	.text
FUNC(_mcount)
LABEL(mcount)
	mflr	%r11
	compare	0, STWU_SP
	bne-	.Lunusual
.Learly:
	bl	bs_portable_resume
	mflr	CPU
	mtlr	%r11
	lwz	%r0, ASKS_PORT(CPU)
	cmpwi	%r0, 0
	bne-	.Lclosed
	sub	%r11, %r11, CPU
	lwz	%r0, FINDS_BUFFER(CPU)
	lwzx	CPU, CPU, %r0
	lwz	%r0, BS_STATE_RECORDED_HOOK(CPU)
	add	%r11, %r11, %r0
	mtctr	%r11
	lwz	%r11, BS_STATE_STACK_LOW(CPU)
	sub	%r11, %r1, %r11
	unless_below %r11, BS_STATE_STACK_SIZE(CPU), .Lunhooked
	portable_entry "mfctr %r0", recorded_caller, BS_FRAME_PAIR

	/* GCC for bare metal passes a counter's address, which takes two instructions more. */
.Lunusual:
	li	%r12, -16
	compare	-8, LA_COUNTER
	bne	1f
	li	%r12, -24
	compare	-12, STW_R0
	b	2f
1:	compare	-8, STW_R0
	bne	bs_after_prologue
	compare	-6, LR_SAVE
2:	bne	bs_after_prologue
	/* In this order, as there may be no memory before the function. */
	compare	0, LWZ_CHAIN
	bne	.Learly
	lhzx	%r0, %r11, %r12
	cmplwi	%r0, STW_CHAIN
	bne	.Learly
	mtctr	%r11
	addi	%r0, %r1, CHAIN_FRAME
	b	bs_portable_with_sp
END(_mcount)

	.type	bs_after_prologue, %function
bs_after_prologue:
	.cfi_startproc
	stw	%r11, RET
	stwu	%r1, -LATE_FRAME(%r1)
	.cfi_def_cfa_offset LATE_FRAME
	.cfi_offset lr, LR_SAVE
	stmw	%r3, 16 + 4 * 3(%r1)
	mr	%r3, %r11
	addi	%r6, %r1, LATE_FRAME
	lwz	%r5, 0(%r6)
	addi	%r4, %r5, LR_SAVE
	addi	%r7, %r1, 16
	bl	bs_mcount
	addi	%r1, %r1, LATE_FRAME
	.cfi_def_cfa_offset 0
	restore_lr
	blr
END(bs_after_prologue)
