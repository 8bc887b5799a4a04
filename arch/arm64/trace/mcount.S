/* SPDX-License-Identifier: MIT */
/*
 * -pg makes an ordinary call after the prologue, with the function's return
 * address in x0. x29 points at its frame record: the caller's x29, then that
 * address, unless it is signed or there is no frame pointer.
 */
#include <lib/linkage.h>

	.text
FUNC(_mcount)
	ldp	x2, x4, [x29]
	cmp	x4, x0
	b.ne	1f
	mov	x0, x30
	add	x1, x29, #8
	mov	x3, x29
	b	bs_mcount
1:	b	bs_mcount_missed
END(_mcount)

/* x0 and x1 hold the result. */
FUNC(bs_mcount_return)
	.cfi_undefined x30
	stp	x0, x1, [sp, #-16]!
	mov	x1, x29
	bl	bs_mcount_exit
	mov	x30, x0
	ldp	x0, x1, [sp], #16
	ret
END(bs_mcount_return)
