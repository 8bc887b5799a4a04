/* SPDX-License-Identifier: MIT */
/*
 * -pg -mprofile-kernel makes a call before the prologue, with the function's
 * return address in r0. The function expects that in LR, and r3-r10 are live.
 */
#include <lib/linkage.h>

#define HEADER 32
#define SLOT(n) HEADER + ((n) - 3) * 8(%r1)
#define FRAME (HEADER + 80)

	.abiversion 2

	.macro	each op, registers:vararg
	.irp	register, \registers
	\op	\register, SLOT(\register)
	.endr
	.endm

	.text
FUNC(_mcount)
	stdu	%r1, -FRAME(%r1)
	.cfi_def_cfa_offset FRAME
	each	std, 3, 4, 5, 6, 7, 8, 9, 10
	mflr	%r3
	std	%r3, SLOT(11)
	std	%r0, SLOT(12)
	addi	%r4, %r1, HEADER + 72
	addi	%r5, %r1, FRAME
	addi	%r6, %r5, -8
	bl	bs_mcount
	nop
	each	ld, 3, 4, 5, 6, 7, 8, 9, 10, 12
	ld	%r0, SLOT(11)
	mtctr	%r0
	mr	%r0, %r12
	mtlr	%r0
	addi	%r1, %r1, FRAME
	.cfi_def_cfa_offset 0
	bctr
END(_mcount)

/* The result is in r3 and r4; with soft floating point, a complex one goes to r6. */
FUNC(bs_mcount_return)
	.cfi_undefined lr
	mr	%r12, %r1
	stdu	%r1, -FRAME(%r1)
	each	std, 3, 4, 5, 6
	mr	%r4, %r12
	bl	bs_mcount_exit
	nop
	mtlr	%r3
	each	ld, 3, 4, 5, 6
	addi	%r1, %r1, FRAME
	blr
END(bs_mcount_return)
