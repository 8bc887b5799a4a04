/* SPDX-License-Identifier: MIT */
/* The hart starts here in M-mode. There is no SBI: this firmware is in its place. */
	.section .reset, "ax"
	.globl	reset
reset:
	lla	sp, stack_end
	li	s0, 0
	call	start
