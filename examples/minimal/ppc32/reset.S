/* SPDX-License-Identifier: MIT */
/* The CPU starts here with the first 64 MiB mapped, and nothing else. */
	.machine e500

	.macro	set_mas spr, value
	lis	%r0, \value@h
	ori	%r0, %r0, \value@l
	mtspr	\spr, %r0
	.endm

	.section .reset, "ax"
	.globl	reset
reset:
	set_mas	624, 0x10020000		/* entry 2 of TLB1 */
	set_mas	625, 0x80000900		/* valid, 256 MiB */
	set_mas	626, 0xe000000a		/* at 0xe0000000, uncached and guarded */
	set_mas	627, 0xe0000005		/* readable and writable, */
	set_mas	944, 0xf		/* and leading to the SoC at 0xfe0000000 */
	isync
	tlbwe
	isync

	bcl	20, 31, 1f
1:	mflr	%r1
	addis	%r1, %r1, stack_end - 1b@ha
	addi	%r1, %r1, stack_end - 1b@l
	li	%r0, 0
	stwu	%r0, -16(%r1)
	bl	start
