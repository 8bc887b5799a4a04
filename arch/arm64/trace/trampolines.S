/* SPDX-License-Identifier: MIT */
/*
 * A patch site is "mov x9, x30" and then a nop or a bl to one of these. So x30
 * is the ip, and x9 the function's return address. x0-x8 are live;
 * x10-x17 and the flags are free. Throughout:
 *
 *	x10 saved DAIF   x11 the CPU   x12 head   x13 top   x14 the counter
 */
#include <offsets.h>
#include <trace/arch.h>
#include <lib/linkage.h>

#define DAIF_I_BIT 7

	/*
	 * Writing DAIF is slow, and much of a boot runs masked already. So an FIQ
	 * handler that can arrive while IRQs are masked must not be traced.
	 * Both ways take two instructions, so one measured cost fits both.
	 */
	.macro	mask
	mrs	x10, daif
	tbz	x10, #DAIF_I_BIT, 8f
	b	9f
8:	msr	daifset, #3
9:	mrs	x11, tpidr_el1
	.endm

	.macro	unmask_and_go_to_x17
	tbz	x10, #DAIF_I_BIT, 8f
	b	9f
8:	msr	daif, x10
9:	ret	x17
	.endm

	/* Loads x12-x14, and the graph bound into x16. */
	.macro	stamp late
	isb
	mrs	x14, cntvct_el0
	ldp	x12, x13, [x11, #BS_CPU_HEAD]
	ldp	x15, x16, [x11, #BS_CPU_DEADLINE]
	cmp	x14, x15
	b.hs	\late
	.endm

	.macro	first_word tag
	mov	w15, #\tag
	orr	w14, w15, w14, lsl #BS_TAG_BITS
	.endm

	/* Both moves precede the unmasking, for bs_leave_trampoline(). */
	.macro	resume
	mov	x17, x30
	mov	x30, x9
	b	bs_resume
	.endm

	.section .bs_trampolines, "ax"

FUNC(bs_function_trampoline)
	.cfi_register x30, x9
	mask
	stamp	1f
	ldr	x15, [x11, #BS_CPU_CALL_END]
	cmp	x12, x15
	b.hs	1f
	first_word BS_TAG_CALL
	str	w9, [x12, #8]
	stp	w14, w30, [x12], #12
	str	x12, [x11, #BS_CPU_HEAD]
	resume
1:	mov	w12, #BS_HOOK_FUNCTION
	b	enter_c
END(bs_function_trampoline)

FUNC(bs_stack_trampoline)
	.cfi_register x30, x9
	mask
	ldr	x12, [x11, #BS_CPU_STACK_MARK]
	cmp	sp, x12
	b.lo	1f
	resume
1:	mov	w12, #BS_HOOK_STACK
	b	enter_c
END(bs_stack_trampoline)

FUNC(bs_general_trampoline)
	.cfi_register x30, x9
	mask
	mov	w12, #BS_HOOK_GENERAL
enter_c:
	mov	x13, sp
	sub	sp, sp, #BS_REGS_SIZE + 16
	.cfi_def_cfa_offset BS_REGS_SIZE + 16
	stp	x0, x1, [sp, #BS_REGS_ARGS]
	stp	x2, x3, [sp, #BS_REGS_ARGS + 16]
	stp	x4, x5, [sp, #BS_REGS_ARGS + 32]
	stp	x6, x7, [sp, #BS_REGS_ARGS + 48]
	stp	x30, x9, [sp, #BS_REGS_IP]
	.cfi_rel_offset x30, BS_REGS_RET
	stp	x13, x29, [sp, #BS_REGS_SP]
	stp	x8, x10, [sp, #BS_REGS_SIZE]
	mov	x0, sp
	mov	w1, w12
	bl	bs_enter
	ldp	x0, x1, [sp, #BS_REGS_ARGS]
	ldp	x2, x3, [sp, #BS_REGS_ARGS + 16]
	ldp	x4, x5, [sp, #BS_REGS_ARGS + 32]
	ldp	x6, x7, [sp, #BS_REGS_ARGS + 48]
	ldp	x17, x30, [sp, #BS_REGS_IP]
	ldp	x8, x10, [sp, #BS_REGS_SIZE]
	add	sp, sp, #BS_REGS_SIZE + 16
	.cfi_def_cfa_offset 0
	.cfi_restore x30
	b	bs_resume
END(bs_general_trampoline)

FUNC(bs_graph_trampoline)
	.cfi_register x30, x9
	mask
	stamp	.Lrefused
	sub	x16, x16, x12
	ldr	x15, [x13, #BS_FRAME_SP]
	mov	x17, sp
	cmp	x13, x16
	ccmp	x17, x15, #2, lo	/* not deeper: a tail call or a longjmp */
	b.hs	.Lrefused
	stp	x9, x17, [x13, #BS_FRAME_SIZE]!
	str	x12, [x13, #BS_FRAME_RECORD]
	first_word BS_TAG_ENTRY
	stp	w14, w30, [x12], #8
	stp	x12, x13, [x11, #BS_CPU_HEAD]
	mov	x17, x30
	adr	x30, bs_return_hook
	/* Goes on at x17. A ret, since that is no landing pad for BTI. */
LABEL(bs_resume)
	.cfi_register x30, x17
	unmask_and_go_to_x17

.Lrefused:
	.cfi_register x30, x9
	ldr	x15, [x13, #BS_FRAME_SP]
	ldr	x16, [x11, #BS_CPU_SKIP_FROM]
	cmp	sp, x15
	ccmp	x13, x16, #0, lo
	mov	w12, #BS_HOOK_GRAPH
	b.lo	enter_c
	resume
END(bs_graph_trampoline)

/* x0 and x1 hold the result. The function's return address is in top. */
FUNC(bs_return_hook)
	.cfi_undefined x30
	mask
	stamp	.Lexit_c
	ldp	x17, x15, [x13], #-BS_FRAME_SIZE
	cmp	sp, x15
	b.ne	.Lexit_c
	asr	x16, x0, #32
	add	x15, x16, #1
	cmp	x15, #BS_TAG_EXIT
	b.hi	.Lwide
	orr	w14, w15, w14, lsl #BS_TAG_BITS
	stp	w14, w0, [x12], #8
.Lcommit:
	stp	x12, x13, [x11, #BS_CPU_HEAD]
LABEL(bs_return)
	unmask_and_go_to_x17

.Lwide:
	first_word BS_TAG_EXIT_WIDE
	str	w16, [x12, #8]
	stp	w14, w0, [x12], #12
	ldr	w15, [x11, #BS_CPU_TALLY]
	add	w15, w15, #1
	str	w15, [x11, #BS_CPU_TALLY]
	b	.Lcommit

.Lexit_c:
	stp	x0, x1, [sp, #-32]!
	str	x10, [sp, #16]
	add	x1, sp, #32
	bl	bs_exit
	mov	x17, x0
	ldr	x10, [sp, #16]
	ldp	x0, x1, [sp], #32
	b	bs_return
END(bs_return_hook)
