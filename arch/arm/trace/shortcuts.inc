/* SPDX-License-Identifier: MIT */
/*
 * What the three kinds of trampoline share. Only ip and the flags are free, so each
 * begins by pushing BS_SP_BIAS bytes: r0-r7, and two addresses. Throughout:
 *
 *	r0, r1 the time   r4 the CPU   r7, ip the deadline   lr the graph bound
 *
 * The includer loads those, and names three of r2, r3, r5 and r6: HEAD and TOP, which
 * it loads too, and FRAME, which on entry is what the frame is to have as its sp.
 * For an entry it defines the macro fetch, which loads r1 with the return address
 * and r7 with the ip.
 */
#include <lib/linkage.h>
#include <offsets.h>
#include <trace/arch.h>

#define SAVED_R7 28
#define SAVED_IP 32 /* for a site, the return address */
#define SAVED_LR 36 /* and the ip: where it goes on */

	.syntax	unified
	.thumb

	.macro	cfi_saved
	.cfi_def_cfa_offset BS_SP_BIAS
	.irp	n, 4, 5, 6, 7
	.cfi_rel_offset r\n, 4 * \n
	.endr
	.endm

	.macro	save
	push	{r0-r7, ip, lr}
	cfi_saved
	.endm

	.macro	save_for_site
	.cfi_register lr, ip
	save
	.cfi_rel_offset lr, SAVED_IP
	.endm

	.macro	restore_and_go_on
	pop	{r0-r7, ip, pc}
	.endm

	.macro	fetch_for_site
	ldrd	r1, r7, [sp, #SAVED_IP]
	.endm

	/* An interrupt begins and ends in C, which keeps BS_IN_HANDLER true. */
	.macro	if_mode_changed label, r4_at=0
#if BS_HAS_HANDLER_MODE
	mrs	r2, ipsr
	negs	r2, r2
	ldr	r6, [r4, #BS_CPU_THREAD - \r4_at]
	ldrb	r6, [r6, #BS_THREAD_IRQ_DEPTH]
	eors	r2, r2, r6, lsl #24
	bmi	\label
#endif
	.endm

	.macro	if_late label
	cmp	r0, r7
	sbcs	r7, r1, ip
	bhs	\label
	.endm

	.macro	first_word tag
	lsls	r0, r0, #BS_TAG_BITS
	adds	r0, #\tag
	.endm

	.macro	add_extras amount
	ldr	r0, [r4, #BS_CPU_EXTRAS]
	.if	(\amount) >> 16
	add	r0, r0, #(\amount) & ~0xffff
	.endif
	adds	r0, #(\amount) & 0xffff
	str	r0, [r4, #BS_CPU_EXTRAS]
	.endm

	.macro	unless_room_for_call full
	ldr	r7, [r4, #BS_CPU_CALL_END]
	cmp	HEAD, r7
	bhs	\full
	.endm

	/* After fetch. A reader takes 1 off the caller, to get into its call. */
	.macro	function_call
	first_word BS_TAG_CALL
	bic	r1, r1, #BS_MODE_BIT
	str	r1, [HEAD, #8]
	strd	r0, r7, [HEAD], #12
	str	HEAD, [r4, #BS_CPU_HEAD]
	.endm

	/* A call that is not deeper is a tail call or follows a longjmp. */
	.macro	unless_deeper label
	ldr	r7, [TOP, #BS_FRAME_SP]
	cmp	FRAME, r7
	bhs	\label
	.endm

	.macro	push_frame record
	strd	r1, FRAME, [TOP, #BS_FRAME_SIZE]!
	str	\record, [TOP, #BS_FRAME_RECORD]
	.endm

	/* For one that is in time. It goes to C if it is not deeper. */
	.macro	graph_entry full, for_c
	unless_deeper \for_c
	sub	r7, lr, HEAD
	cmp	TOP, r7
	bhs	\full
	fetch
	push_frame HEAD
	first_word BS_TAG_ENTRY
	stmia	HEAD!, {r0, r7}
.Lpush:
	strd	HEAD, TOP, [r4, #BS_CPU_HEAD]
	.endm

	/* For an entry that is in time, but that graph_entry had no room for. */
	.macro	entry_with_arguments refused
	ldr	r7, [r4, #BS_CPU_ARGS_BOUND]
	add	ip, HEAD, TOP
	cmp	ip, r7
	bhs	\refused
	fetch
	push_frame HEAD
	first_word BS_TAG_LONG
	movw	r1, #BS_ARGS_HEADER
	stmia	HEAD!, {r0, r1, r7}
	movs	r1, #0
	.irp	n, 0, 1, 2, 3
	ldr	r0, [sp, #4 * \n]
	stmia	HEAD!, {r0, r1}
	.endr
	add_extras (1 << 16 | BS_ARGS_RECORD_WORDS)
	b	.Lpush
	.endm

	/* For what is left: times it, or skips it. */
	.macro	other_entry skipped, refused
	unless_deeper \refused
	ldr	r7, [r4, #BS_CPU_TIMED_BOUND]
	cmp	TOP, r7
	bhs	.Lnot_timed
	strd	r0, r1, [TOP, #BS_FRAME_SIZE + BS_FRAME_TIME]
	fetch
	subs	FRAME, #1
	push_frame r7
	b	.Lpush
.Lnot_timed:
	ldr	r7, [r4, #BS_CPU_SKIP_FROM]
	cmp	TOP, r7
	bhs	\skipped
	b	\refused
	.endm

	/* For a site: calls \function(regs, r6). Then lr is the return address. */
	.macro	enter_in_c function
	ldm	sp, {r0-r3}
	sub	sp, #BS_REGS_SIZE
	.cfi_adjust_cfa_offset BS_REGS_SIZE
	stm	sp, {r0-r3}
	ldrd	r1, r0, [sp, #BS_REGS_SIZE + SAVED_IP]
	add	r2, sp, #BS_REGS_SIZE + BS_SP_BIAS
	ldr	r3, [sp, #BS_REGS_SIZE + SAVED_R7]
	add	r7, sp, #BS_REGS_IP
	stm	r7, {r0-r3, r11}
	mov	r0, sp
	mov	r1, r6
	bl	\function
	ldrd	r0, lr, [sp, #BS_REGS_IP]
	str	r0, [sp, #BS_REGS_SIZE + SAVED_LR]
	add	sp, #BS_REGS_SIZE
	.cfi_adjust_cfa_offset -BS_REGS_SIZE
	.endm

	/* The result is in the saved r0 and r1. The return address ends up in the saved lr. */
	.macro	graph_exit
	if_late	.Ltimed
	ldrd	FRAME, r7, [TOP], #-BS_FRAME_SIZE
	subs	r7, sp, r7
	bne	.Lpair
	ldr	r1, [sp]
	adc	r0, r7, r0, lsl #BS_TAG_BITS	/* the carry is BS_TAG_EXIT */
.Lnarrow:
	stmia	HEAD!, {r0, r1}
.Lcommit:
	strd	HEAD, TOP, [r4, #BS_CPU_HEAD]
	str	FRAME, [sp, #SAVED_LR]
	.endm

	/* The exits that graph_exit leaves. Those for C fall out of its end. */
	.macro	other_exits
.Lpair:
	cmp	r7, #BS_FRAME_PAIR
	bne	.Lfor_c
	ldrd	r1, r7, [sp]
	add	ip, r7, #1		/* the tag, if the high word is 0 or -1 */
	cmp	ip, #BS_TAG_EXIT
	add	r0, ip, r0, lsl #BS_TAG_BITS
	bls	.Lnarrow
	sub	r0, ip
	adds	r0, #BS_TAG_EXIT_WIDE
	stmia	HEAD!, {r0, r1, r7}
	add_extras 1
	b	.Lcommit
.Ltimed:
	ldrd	FRAME, r7, [TOP, #BS_FRAME_TIME]
	subs	r0, r0, FRAME
	sbcs	r1, r1, r7
	ldrd	FRAME, r7, [r4, #BS_CPU_THRESHOLD]
	cmp	r0, FRAME
	sbcs	r1, r1, r7
	bhs	.Lfor_c
	ldrd	FRAME, r7, [TOP], #-BS_FRAME_SIZE
	sub	r7, sp, r7
	bic	r7, r7, #BS_FRAME_PAIR
	cmp	r7, #1
	beq	.Lcommit
.Lfor_c:
	.endm

	.macro	exit_in_c function
	ldrd	r0, r1, [sp]
	add	r2, sp, #BS_SP_BIAS
	bl	\function
	str	r0, [sp, #SAVED_LR]
	.endm

	.macro	probe name, call:vararg
FUNC(\name)
	mov	ip, lr
	\call
	b.w	bs_cost_probe
END(\name)
	.endm
