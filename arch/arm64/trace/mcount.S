/* SPDX-License-Identifier: MIT */
/*
 * -pg makes an ordinary call after the prologue. If that has been read before, x29
 * points at the frame record: the caller's x29, then the return address.
 */
#include <trace/shortcuts.inc>

#define SAVED (32 * 8)

	.text
FUNC(_mcount)
	bti	c		/* for the linker's veneers */
	adrp	x8, bs_portable_return
	add	x8, x8, #:lo12:bs_portable_return
	ldur	w15, [x8, #ASKS_PORT]
	cbnz	w15, 6f
	find_cpu
	ldp	x15, x16, [x11, #BS_STATE_STACK_LOW]
	sub	x15, sp, x15
	cmp	x15, x16
	b.hs	4f
	unless_free 6f

	/* w10 is the ip as it is recorded, and picks a row of the cache. */
	ldp	x15, x16, [x11, #BS_STATE_RECORDED_HOOK]	/* the mask, the cache */
	sub	w10, w15, w8
	add	w10, w10, w30
	and	x15, x10, x15, lsr #32
	ldr	x15, [x16, x15]
	cmp	w15, w10
	b.ne	6f
	add	x17, x29, x15, lsr #48
	ldr	x9, [x29, #8]
	tbnz	x15, #47, 7f

8:	lock	6f
	stamp	2f
	graph_entry w10, 1f, 1
	str	x8, [x29, #8]
	unlock
	ret

1:	unless_function_call 2f
	sub	w9, w9, w30
	add	w9, w9, w10
	function_call w10, w9
	b	3f
2:	other_entry w10, 3f, 5f, 1
3:	unlock
4:	ret

	/* The return address is signed, so the hook has to be. See enum bs_key. */
7:	mov	x16, x30
	mov	x30, x9
	xpaclri
	mov	x9, x30
	mov	x30, x16
	mov	x16, x17
	mov	x17, x8
	tbnz	x15, #46, 9f
	pacia1716
	b	0f
9:	pacib1716
0:	mov	x8, x17
	mov	x17, x16
	b	8b

5:	unlock
6:	sub	sp, sp, #SAVED
	.cfi_def_cfa_offset SAVED
	stp	x0, x1, [sp]
	stp	x2, x3, [sp, #2 * 8]
	stp	x4, x5, [sp, #4 * 8]
	stp	x6, x7, [sp, #6 * 8]
	stp	x19, x20, [sp, #19 * 8]
	stp	x21, x22, [sp, #21 * 8]
	stp	x23, x24, [sp, #23 * 8]
	stp	x25, x26, [sp, #25 * 8]
	stp	x27, x28, [sp, #27 * 8]
	stp	x29, x30, [sp, #29 * 8]
	.cfi_rel_offset x30, 30 * 8
	add	x1, x29, #8
	mov	x0, x30
	mov	x2, x29
	add	x3, sp, #SAVED
	mov	x4, sp
	bl	bs_mcount
	ldr	x30, [sp, #30 * 8]
	add	sp, sp, #SAVED
	.cfi_def_cfa_offset 0
	.cfi_restore x30
	ret
END(_mcount)

/* clang's name for it, where the target has no operating system. */
	.weak	mcount
	mcount = _mcount
