/* SPDX-License-Identifier: MIT */
/* Macros for this architecture's assembly. */
#ifndef ASM_ASM_H
#define ASM_ASM_H

#include <asm/cpu.h>
#include <lib/linkage.h>

/* clang-format off */
	.machine e500mc

	.macro	address reg, symbol
	lis	\reg, \symbol@ha
	addi	\reg, \reg, \symbol@l
	.endm

	/* Both address spaces are one to one, so the code goes on in either. */
	.macro	set_msr reg
	mtmsr	\reg
	isync
	.endm

	/* IVPR is the image's start, and an IVOR reaches 64 KiB from there. */
#define VECTOR(name) .balign 16; FUNC(name); .cfi_undefined lr
/* clang-format on */

#endif
