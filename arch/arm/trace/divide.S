/* SPDX-License-Identifier: MIT */
/* Division as the compiler calls it, with the remainder in registers too. See lib/wide.c. */
#include <lib/linkage.h>

	.syntax	unified
	.thumb

	.section .text.bs_aeabi_uldivmod, "ax"
FUNC(bs_aeabi_uldivmod)
	push	{r0-r4, lr}
	.cfi_def_cfa_offset 24
	.cfi_offset lr, -4
	add	ip, sp, #8
	str	ip, [sp]
	bl	bs_udivmoddi4
	add	sp, #8
	.cfi_def_cfa_offset 16
	pop	{r2-r4, pc}
END(bs_aeabi_uldivmod)

#ifndef __ARM_FEATURE_IDIV
	.section .text.bs_aeabi_uidivmod, "ax"
	.type	bs_aeabi_uidiv, %function
FUNC(bs_aeabi_uidivmod)
LABEL(bs_aeabi_uidiv)
	mov	ip, r1
	mov	r1, r0
	movs	r0, #0
	clz	r2, ip
	clz	r3, r1
	subs	r2, r2, r3
	bmi	2f
1:	lsl	r3, ip, r2
	cmp	r1, r3
	it	hs
	subhs	r1, r1, r3
	adcs	r0, r0, r0
	subs	r2, #1
	bpl	1b
2:	bx	lr
END(bs_aeabi_uidivmod)
#endif
