/* SPDX-License-Identifier: MIT */
/*
 * -pg makes an ordinary call after the prologue, with the function's return
 * address in a0. That and the caller's s0 lie just below where s0 points.
 */
#include <lib/linkage.h>

	.text
FUNC(_mcount)
	ld	t0, -8(s0)
	bne	t0, a0, 1f
	mv	a0, ra
	addi	a1, s0, -8
	ld	a2, -16(s0)
	mv	a3, s0
	tail	bs_mcount
1:	tail	bs_mcount_missed
END(_mcount)

/* a0 and a1 hold the result. */
FUNC(bs_mcount_return)
	.cfi_undefined ra
	addi	sp, sp, -16
	sd	a0, (sp)
	sd	a1, 8(sp)
	mv	a1, s0
	call	bs_mcount_exit
	mv	ra, a0
	ld	a0, (sp)
	ld	a1, 8(sp)
	addi	sp, sp, 16
	ret
END(bs_mcount_return)
