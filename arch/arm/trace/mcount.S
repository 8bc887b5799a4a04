/* SPDX-License-Identifier: MIT */
/*
 * -pg pushes lr after the prologue, and calls a hook that keeps the arguments and
 * pops lr again. If the prologue has been read before, its row says where the return
 * address is: in the frame, or for a leaf in that word. r6 is its offset from sp.
 */
#include <trace/portable.inc>

#define SAVED_SITE SAVED_IP /* the ip, which is where it goes on */

	/* The ip as it is recorded. Also loads ip with it as it is, and lr with bs_portable_return. */
	.macro	fetch
	ldr	ip, [sp, #SAVED_SITE]
	address	lr, bs_portable_return
	ldr	r7, [r4, #BS_STATE_RECORDED_HOOK]
	sub	r7, r7, lr
	add	r7, ip
	ldr	r1, [sp, r6]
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
	ldm	r0, {r1, r2, r4}
	cmp	r1, r2			/* a port's own is for C to ask */
	bne	6f
	ldr	r4, [r0, r4]
	ldrd	r0, r1, [r4, #BS_STATE_STACK_LOW]
	sub	r0, sp, r0
	cmp	r0, r1
	bhs	4f
	leave_mark 6f
	if_mode_changed 7f, BS_CPU_SELF

	ldrd	r0, r1, [r4, #BS_STATE_PROLOGUE_MASK - BS_CPU_SELF]
	and	r0, r0, lr
	add	r0, r1
	ldm	r0, {r0, r6}
	cmp	r0, lr
	bne	7f
	bl	bs_port_clock
	shut_door 6f
	add	FRAME, sp, r6, lsr #20	/* see struct row */
	ubfx	r6, r6, #0, #12

	if_late	2f
	graph_entry 1f, 5f
	str	lr, [sp, r6]
3:	unlock
4:	pop	{r0-r7, ip, lr}
	bx	ip

1:	unless_room_for_call 2f
	fetch
	sub	r1, ip
	add	r1, r7
	function_call
	b	3b
2:	other_entry 3b, 5f

	/* Only a thread that has won the lock may free it. */
7:	shut_door 6f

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
	.long	bs_port_ready - .Loffsets, bs_always_ready + BS_MODE_BIT - .Loffsets
	.long	bs_port_buffer - .Loffsets
