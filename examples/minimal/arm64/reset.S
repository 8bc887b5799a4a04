/* SPDX-License-Identifier: MIT */
/* The CPU starts here, in flash, at EL1 with the MMU off. */
	.section .reset, "ax"
	.globl	reset
reset:
	adrp	x0, stack_end
	add	sp, x0, :lo12:stack_end
	mov	x29, #0
	bl	start
