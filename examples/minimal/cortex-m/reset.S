/* SPDX-License-Identifier: MIT */
/* The CPU loads sp and pc from the vector table, which has no other entry yet. */
	.syntax	unified
	.thumb
	.section .reset, "ax"
	.long	stack_end, reset

	.globl	reset
	.type	reset, %function
reset:
	bl	start
