/* SPDX-License-Identifier: MIT */
/*
 * What the three kinds of trampoline share. x9 is the function's return address.
 * x0-x8 are live; x10-x17 and the flags are free. Throughout:
 *
 *	x11 the CPU   x12 head   x13 top   x14 the counter
 */
#include <lib/linkage.h>
#include <offsets.h>
#include <trace/arch.h>

#define ASKS_PORT -12 /* from bs_portable_return to bs_asks_port */

	.macro	load_head_and_top
	ldp	x12, x13, [x11, #BS_CPU_HEAD]
	.endm

	/* Loads x14, and the graph bound into x16. */
	.macro	stamp late
	isb
	mrs	x14, cntvct_el0
	ldp	x15, x16, [x11, #BS_CPU_DEADLINE]
	cmp	x14, x15
	b.hs	\late
	.endm

	.macro	first_word tag
	mov	w15, #\tag
	orr	w14, w15, w14, lsl #BS_TAG_BITS
	.endm

	.macro	unless_room_for_call full
	ldr	x15, [x11, #BS_CPU_CALL_END]
	cmp	x12, x15
	b.hs	\full
	.endm

	.macro	function_call ip, caller
	first_word BS_TAG_CALL
	str	\caller, [x12, #8]
	stp	w14, \ip, [x12], #12
	str	x12, [x11, #BS_CPU_HEAD]
	.endm

	/* If it comes \late, after the prologue, the caller's x29 is in the frame record. */
	.macro	fill_frame sp, record, late
	stp	x9, \sp, [x13, #BS_FRAME_SIZE]!
	.if	\late
	ldr	w16, [x29]
	stp	\record, w16, [x13, #BS_FRAME_RECORD]
	.else
	stp	\record, w29, [x13, #BS_FRAME_RECORD]
	.endif
	.endm

	/* x17 is the sp that the function returns with. */
	.macro	graph_entry ip, refused, late=0
	sub	x16, x16, x12
	ldr	x15, [x13, #BS_FRAME_SP]
	cmp	x13, x16
	ccmp	x17, x15, #2, lo	/* not deeper: a tail call or a longjmp */
	b.hs	\refused
	fill_frame x17, w12, \late
	first_word BS_TAG_ENTRY
	stp	w14, \ip, [x12], #8
.Lpush:
	stp	x12, x13, [x11, #BS_CPU_HEAD]
	.endm

	/* For what graph_entry left: skips it, times it, or records its arguments too. */
	.macro	other_entry ip, skipped, refused, late=0
	ldr	x16, [x13, #BS_FRAME_SP]
	ldr	x15, [x11, #BS_CPU_SKIP_FROM]
	cmp	x17, x16
	ccmp	x13, x15, #0, lo
	b.hs	\skipped
	cmp	x17, x16
	ldr	x16, [x11, #BS_CPU_TIMED_BOUND]
	b.hs	\refused
	cmp	x13, x16
	.if	!\late
	b.lo	.Ltimed_entry
	add	x15, x12, x13
	ldr	x16, [x11, #BS_CPU_ARGS_BOUND]
	cmp	x15, x16
	ldr	x15, [x11, #BS_CPU_DEADLINE]
	ccmp	x14, x15, #2, lo
	b.hs	\refused
	fill_frame x17, w12, \late
	first_word BS_TAG_LONG
	mov	w15, #BS_ARGS_HEADER
	stp	w14, w15, [x12], #8
	str	\ip, [x12], #4
	.irp	n, 0, 1, 2, 3, 4, 5, 6, 7
	lsr	x15, x\n, #32
	stp	w\n, w15, [x12], #8
	.endr
	ldr	w15, [x11, #BS_CPU_EXTRAS]
	add	w15, w15, #1 << 16
	add	w15, w15, #BS_ARGS_RECORD_WORDS
	str	w15, [x11, #BS_CPU_EXTRAS]
	b	.Lpush
	.else
	b.hs	\refused
	.endif
.Ltimed_entry:
	sub	x15, x17, #1
	fill_frame x15, \ip, \late
	str	x14, [x13, #BS_FRAME_TIME]
	b	.Lpush
	.endm

	.macro	arguments op
	\op	x0, x1, [sp, #BS_REGS_ARGS]
	\op	x2, x3, [sp, #BS_REGS_ARGS + 16]
	\op	x4, x5, [sp, #BS_REGS_ARGS + 32]
	\op	x6, x7, [sp, #BS_REGS_ARGS + 48]
	\op	x8, x10, [sp, #BS_REGS_SIZE]
	.endm

	/* Calls \function(regs, w12). Then x17 is the ip, and x30 the return address. */
	.macro	enter_in_c function
	mov	x13, sp
	sub	sp, sp, #BS_REGS_SIZE + 16
	.cfi_def_cfa_offset BS_REGS_SIZE + 16
	arguments stp
	stp	x30, x9, [sp, #BS_REGS_IP]
	.cfi_rel_offset x30, BS_REGS_RET
	stp	x13, x29, [sp, #BS_REGS_SP]
	mov	x0, sp
	mov	w1, w12
	bl	\function
	arguments ldp
	ldp	x17, x30, [sp, #BS_REGS_IP]
	add	sp, sp, #BS_REGS_SIZE + 16
	.cfi_def_cfa_offset 0
	.cfi_restore x30
	.endm

	/* x0 and x1 hold the result. The return address ends up in x17. */
	.macro	graph_exit
	stamp	.Ltimed
	ldr	w16, [x13, #BS_FRAME_MARK]
	ldp	x17, x15, [x13], #-BS_FRAME_SIZE
	cmp	sp, x15
	ccmp	w16, w29, #0, eq
	b.ne	.Lfor_c
	asr	x16, x0, #32
	add	x15, x16, #1
	cmp	x15, #BS_TAG_EXIT
	b.hi	.Lwide
	orr	w14, w15, w14, lsl #BS_TAG_BITS
	stp	w14, w0, [x12], #8
.Lcommit:
	stp	x12, x13, [x11, #BS_CPU_HEAD]
	.endm

	/* The exits that graph_exit leaves. Those for C fall out of its end. */
	.macro	other_exits
.Lwide:
	first_word BS_TAG_EXIT_WIDE
	str	w16, [x12, #8]
	stp	w14, w0, [x12], #12
	ldr	w15, [x11, #BS_CPU_EXTRAS]
	add	w15, w15, #1
	str	w15, [x11, #BS_CPU_EXTRAS]
	b	.Lcommit
.Ltimed:
	ldr	x15, [x13, #BS_FRAME_TIME]
	sub	x14, x14, x15
	ldr	w16, [x13, #BS_FRAME_MARK]
	ldp	x17, x15, [x13], #-BS_FRAME_SIZE
	add	x15, x15, #1
	cmp	sp, x15
	ccmp	w16, w29, #0, eq
	ldr	x15, [x11, #BS_CPU_THRESHOLD]
	ccmp	x14, x15, #2, eq
	b.lo	.Lcommit
.Lfor_c:
	.endm

	.macro	exit_in_c function
	stp	x0, x1, [sp, #-32]!
	str	x10, [sp, #16]
	add	x1, sp, #32
	mov	w2, w29
	bl	\function
	mov	x17, x0
	ldr	x10, [sp, #16]
	ldp	x0, x1, [sp], #32
	.endm

	.macro	probe name, call:vararg
FUNC(\name)
	bti	c
	mov	x9, x30
	\call
	b	bs_cost_probe
END(\name)
	.endm

	/* For the portable ones. */
	.macro	find_cpu
	adrp	x11, bs_port_buffer
	ldr	x11, [x11, #:lo12:bs_port_buffer]
	.endm

	.macro	unless_free closed
	ldr	x15, [x11, #BS_CPU_LOCK]
	cmp	x15, x11
	b.ne	\closed
	.endm

	/* As lock.c's win_lock(), with x17 as the mark. Loads x12 and x13. */
	.macro	lock lost
	str	x17, [x11, #BS_CPU_LOCK]
	ldr	x15, [x11, #BS_CPU_SELF]
	load_head_and_top
	str	x13, [x11, #BS_CPU_SELF]
	ldr	x15, [x15]
	cmp	x15, x17
	b.ne	\lost
	.endm

	.macro	unlock
	stp	x11, x11, [x11, #BS_CPU_LOCK]
	.endm

	/* For an entry that graph_entry refused, with x15 still top's sp. */
	.macro	unless_function_call label
	cmp	x17, x15
	b.hs	\label
	unless_room_for_call \label
	.endm
