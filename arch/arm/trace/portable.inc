/* SPDX-License-Identifier: MIT */
/* What the portable trampolines share. One ldm loads the lock's door and all that follows it. */
#define FRAME r3
#define HEAD r5
#define TOP r6
#include <trace/shortcuts.inc>

	/* Only A profile's library is position-independent. */
	.macro	address reg, symbol
#ifndef __PIC__
	ldr	\reg, =\symbol
#else
	ldr	\reg, .Loffset\@
.Lhere\@:
	add	\reg, pc
	.subsection 1
	.balign	4
.Loffset\@:
	.long	\symbol - (.Lhere\@ + 4)
	.previous
#endif
	.endm

	/* As lock.c's win_lock(), with sp as the mark, which FRAME then holds too. */
	.macro	lock_and_stamp closed
	ldr	r7, [r4, #BS_CPU_LOCK]
	cmp	r7, r4
	bne	\closed
	str	sp, [r4, #BS_CPU_LOCK]
	bl	bs_port_clock
	ldm	r4, {r2, FRAME, HEAD, TOP, r7, ip, lr}
	str	TOP, [r4, #BS_CPU_SELF]
	ldr	FRAME, [FRAME]
	cmp	sp, FRAME
	bne	\closed
	.endm

	.macro	unlock
	strd	r4, r4, [r4, #BS_CPU_LOCK]
	.endm
