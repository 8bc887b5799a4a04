/* SPDX-License-Identifier: MIT */
/* The CPU starts at 0x100, big-endian. This firmware is in SLOF's place. */
	.abiversion _CALL_ELF

	.macro	big_endian word
	.byte	\word >> 24, \word >> 16 & 255, \word >> 8 & 255, \word & 255
	.endm

	.section .reset, "ax"
	.org	0x100
	.globl	reset
reset:
#ifdef __BIG_ENDIAN__
	li	%r3, 1
	sldi	%r3, %r3, 63		/* MSR_SF */
#else
	big_endian 0x38600001		/* li     r3, 1           MSR_LE */
	big_endian 0x7863f80e		/* rldimi r3, r3, 63, 0   MSR_SF */
#endif
	big_endian 0x7c7b03a6		/* mtsrr1 r3 */
	big_endian 0x39800118		/* li     r12, 1f */
	big_endian 0x7d9a03a6		/* mtsrr0 r12 */
	big_endian 0x4c000024		/* rfid */

1:	addis	%r2, %r12, .TOC. - 1b@ha
	addi	%r2, %r2, .TOC. - 1b@l
	addis	%r1, %r12, stack_end - 1b@ha
	addi	%r1, %r1, stack_end - 1b@l
	li	%r0, 0
	stdu	%r0, -112(%r1)		/* enough for either ABI */
	bl	start
	nop
