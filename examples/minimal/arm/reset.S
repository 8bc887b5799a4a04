/* SPDX-License-Identifier: MIT */
/* The CPU starts here, in flash, in supervisor mode with the MMU off. */
	.arm
	.section .reset, "ax"
	.globl	reset
	.type	reset, %function
reset:
	ldr	r0, 2f
1:	add	sp, pc, r0
	bl	start
2:	.long	stack_end - (1b + 8)
