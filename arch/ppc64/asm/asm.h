/* SPDX-License-Identifier: MIT */
/* Macros for this architecture's assembly. */
#ifndef ASM_ASM_H
#define ASM_ASM_H

#include <asm/cpu.h>
#include <lib/linkage.h>

/* clang-format off */
	.abiversion _CALL_ELF

	/* Needs no TOC: the image lies in the first 2 GiB. */
	.macro	address reg, symbol
	lis	\reg, \symbol@ha
	addi	\reg, \reg, \symbol@l
	.endm

	.macro	big_endian insn
	.byte	\insn >> 24, \insn >> 16 & 255, \insn >> 8 & 255, \insn & 255
	.endm

	/*
	 * Firmware runs big-endian, and mostly in 32-bit mode. This takes over
	 * from it and sets up the TOC. It uses r11, r12 and LR.
	 */
	.macro	leave_firmware_mode
#ifdef __BIG_ENDIAN__
	mfmsr	%r11
#else
	big_endian 0x7d6000a6		/* mfmsr  r11 */
	big_endian 0x616b0001		/* ori    r11, r11, MSR_LE */
	big_endian 0x7d7b03a6		/* mtsrr1 r11 */
	big_endian 0x429f0005		/* bcl    20, 31, . + 4 */
	big_endian 0x7d8802a6		/* mflr   r12 */
	big_endian 0x398c0010		/* addi   r12, r12, 16 */
	big_endian 0x7d9a03a6		/* mtsrr0 r12 */
	big_endian 0x4c000024		/* rfid */
#endif
	li	%r12, 1
	rldimi	%r11, %r12, MSR_SF_SHIFT, 0
	mtmsrd	%r11
	isync
	address	%r2, .TOC.
	.endm

	.macro	callee_saved op
	.irp	reg, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
	\op	\reg, FRAME_HEADER + (\reg - 14) * 8(%r1)
	.endr
	.endm

	/* Makes a frame that holds all that the ABI has a callee keep. */
	.macro	push_callee_saved size
	mflr	%r0
	std	%r0, FRAME_LR(%r1)
	mfcr	%r0
	stw	%r0, FRAME_CR(%r1)
	stdu	%r1, -(\size)(%r1)
	.cfi_def_cfa_offset \size
	.cfi_offset lr, FRAME_LR
	callee_saved std
	.endm

	.macro	pop_callee_saved size
	callee_saved ld
	addi	%r1, %r1, \size
	.cfi_def_cfa_offset 0
	lwz	%r0, FRAME_CR(%r1)
	mtcr	%r0
	ld	%r0, FRAME_LR(%r1)
	mtlr	%r0
	.cfi_restore lr
	.endm
/* clang-format on */

#endif
