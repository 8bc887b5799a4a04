/* SPDX-License-Identifier: MIT */
/* What the portable trampolines share. One ldm loads the lock's door and all that follows it. */
#define FRAME r2
#define HEAD r3
#define TOP r5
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

	/*
	 * The two halves of lock.c's win_lock(), with sp as the mark. Between them,
	 * handlers stay out but threads may not, and r4 points at the door.
	 */
	.macro	leave_mark closed
	ldr	r7, [r4, #BS_CPU_LOCK]
	cmp	r7, r4
	bne	\closed
	str	sp, [r4], #BS_CPU_SELF
	.endm

	/* Leaves sp in FRAME. */
	.macro	shut_door lost
	ldm	r4, {FRAME, HEAD, TOP, r7, ip, lr}
	str	TOP, [r4], #-BS_CPU_SELF
	ldr	FRAME, [FRAME]
	cmp	sp, FRAME
	bne	\lost
	.endm

	.macro	lock_and_stamp closed
	leave_mark \closed
	bl	bs_port_clock
	shut_door \closed
	.endm

	.macro	unlock
	strd	r4, r4, [r4, #BS_CPU_LOCK]
	.endm
