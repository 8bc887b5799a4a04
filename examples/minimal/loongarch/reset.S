/* SPDX-License-Identifier: MIT */
/* The CPU starts here, in flash, with the most privilege and physical addresses. */
	.section .reset, "ax"
	.globl	reset
reset:
	la.pcrel $sp, stack_end
	move	$fp, $zero
	bl	start
