/* SPDX-License-Identifier: MIT */
/*
 * -pg pushes lr after the prologue, and calls a hook that keeps the arguments and
 * pops lr again. If the prologue has been read before, its row says where the return
 * address is: in the frame, or for a leaf in that word. r5 points at it.
 */
#include <trace/shortcuts.inc>

#define SAVED_SITE SAVED_IP /* the ip, which is where it goes on */

	/* The ip as it is recorded. Also loads ip with bs_portable_return. */
	.macro	fetch_here
	address	ip, bs_portable_return
	ldr	r1, [r4, #BS_STATE_RECORDED_HOOK]
	sub	r1, r1, ip
	ldr	r7, [sp, #SAVED_SITE]
	add	r7, r1
	ldr	r1, [r5]
	.endm

	/* A microcontroller would rather have one copy. */
	.macro	fetch
#if __ARM_ARCH_PROFILE == 'M'
	bl	.Lfetch
#else
	fetch_here
#endif
	.endm

	.text
/* clang's hook for Linux is an ordinary call, so its callers are never leaves. */
	.weak	mcount
	.type	mcount, %function
mcount:
	push	{lr}

FUNC(__gnu_mcount_nc)
	.cfi_def_cfa_offset 4
	push	{r0-r7, lr}
	cfi_saved
	.cfi_rel_offset lr, SAVED_SITE
	adr	r0, .Loffsets
	ldrd	r1, r4, [r0]
	ldr	r1, [r0, r1]
	cmp	r1, #BS_MODE_BIT
	bhi	6f
	ldr	r4, [r0, r4]
	ldrd	r0, r1, [r4, #BS_STATE_STACK_LOW]
	sub	r0, sp, r0
	cmp	r0, r1
	bhs	4f
	lock	6f
	if_mode_changed 5f

	ldrd	r0, r1, [r4, #BS_STATE_PROLOGUE_MASK]
	and	r0, r0, lr
	add	r0, r1
	ldm	r0, {r0, r6}
	cmp	r0, lr
	bne	5f
	ubfx	r5, r6, #0, #12		/* see struct row */
	add	r5, sp
	lsrs	r6, r6, #20
	add	r6, sp

	graph_entry 2f, 1f, 5f
	str	ip, [r5]
3:	unlock
4:	pop	{r0-r7, ip, lr}
	bx	ip

1:	unless_room_for_call 2f
	fetch
	ldr	r3, [sp, #SAVED_SITE]
	subs	r1, r1, r3
	add	r1, r7
	function_call
	b	3b
2:	other_entry 3b, 5f

#if __ARM_ARCH_PROFILE == 'M'
.Lfetch:
	fetch_here
	bx	lr
#endif

	/* Makes a struct bs_mcount_frame. A nested function leaves sp misaligned. */
5:	unlock
6:	pop	{r0-r7}
	push	{r0-r11}
	mov	r4, sp
	.cfi_def_cfa r4, BS_SP_BIAS + 16
	.irp	n, 4, 5, 6, 7
	.cfi_rel_offset r\n, 4 * \n
	.endr
	bic	r0, r4, #7
	mov	sp, r0
	mov	r0, r4
	bl	bs_arm_mcount
	mov	sp, r4
	pop	{r0-r11, ip, lr}
	bx	ip
END(__gnu_mcount_nc)

	.balign	4
.Loffsets:
	.long	bs_asks_port - .Loffsets, bs_port_buffer - .Loffsets
