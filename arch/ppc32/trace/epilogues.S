/* SPDX-License-Identifier: MIT */
/*
 * Code that is built for size ends in a branch to one of these, with its caller's
 * sp in r11. They stand in for libgcc's: see lib/epilogues.syms.
 */
#include <lib/linkage.h>

	.text
FUNC(bs_epilogues)
	.cfi_def_cfa %r11, 0
	.cfi_offset lr, 4
	/* No such code changes r30, so it gets back the value that it has. */
	.irp	n, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28
LABEL(bs_restore_from_\n)
	lmw	\n, 4 * (\n - 32)(%r11)
	b	1f
	.endr
LABEL(bs_restore_from_29)
	lwz	%r29, -12(%r11)
LABEL(bs_restore_from_31)
	lwz	%r31, -4(%r11)
1:	lwz	%r0, 4(%r11)
	mtlr	%r0
	mr	%r1, %r11
	.cfi_def_cfa %r1, 0
	blr
END(bs_epilogues)
