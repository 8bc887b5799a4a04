/* SPDX-License-Identifier: MIT */
/*
 * A patch site calls through t0: see trampolines.h. So t0 is the ip, and ra is
 * still the function's return address. a0-a7 are live, t1-t6 are free, and tp
 * is the CPU. Throughout:
 *
 *	t1 saved status   t2 the counter   t3 head   t4 top
 */
#include <offsets.h>
#include <trace/arch.h>
#include <lib/linkage.h>

/* struct bs_regs, the saved status, and padding to keep sp aligned */
#define ENTER_FRAME_SIZE (BS_REGS_SIZE + 16)

	/* The vectors and bs_return_hook rely on where each instruction is. */
	.option	norvc
	.option	norelax

	.macro	mask
	csrrci	t1, BS_STATUS, BS_STATUS_IE
	.endm

	/* Every other bit that t1 has is still set, so it needs no masking. */
	.macro	unmask
	csrs	BS_STATUS, t1
	.endm

	/* Loads t3, and t2 with the tag's bits left clear. */
	.macro	stamp late
	csrr	t2, BS_COUNTER
	ld	t5, BS_CPU_DEADLINE(tp)
	bgeu	t2, t5, \late
	slli	t2, t2, BS_TAG_BITS
	ld	t3, BS_CPU_HEAD(tp)
	.endm

	/* Stores a record's first two words, and moves head past all of it. */
	.macro	commit second, size
	sw	t2, (t3)
	sw	\second, 4(t3)
	addi	t3, t3, \size
	sd	t3, BS_CPU_HEAD(tp)
	.endm

	.macro	arguments op
	.irp	n, 0, 1, 2, 3, 4, 5, 6, 7
	\op	a\n, BS_REGS_ARGS + 8 * \n(sp)
	.endr
	.endm

	.section .bs_trampolines, "ax"

/* In the order of BS_HOOK_*. */
FUNC(bs_vectors)
	.rept	2
	j	bs_function_trampoline
	j	bs_graph_trampoline
	j	bs_stack_trampoline
	j	bs_general_trampoline
	.endr
END(bs_vectors)

FUNC(bs_function_trampoline)
	mask
	stamp	1f
	ld	t5, BS_CPU_CALL_END(tp)
	bgeu	t3, t5, 1f
	ori	t2, t2, BS_TAG_CALL
	sw	ra, 8(t3)
	commit	t0, 12
	unmask
	jr	t0
1:	li	t2, BS_HOOK_FUNCTION
	j	.Lenter_c
END(bs_function_trampoline)

/* One load gets this thread's mark, on whichever CPU, so it need not mask. */
FUNC(bs_stack_trampoline)
	ld	t5, BS_CPU_STACK_MARK(tp)
	bltu	sp, t5, 1f
	jr	t0
1:	mask
	li	t2, BS_HOOK_STACK
	j	.Lenter_c
END(bs_stack_trampoline)

FUNC(bs_general_trampoline)
	mask
	li	t2, BS_HOOK_GENERAL
.Lenter_c:
	mv	t3, sp
	addi	sp, sp, -ENTER_FRAME_SIZE
	.cfi_def_cfa_offset ENTER_FRAME_SIZE
	arguments sd
	sd	t0, BS_REGS_IP(sp)
	sd	ra, BS_REGS_RET(sp)
	.cfi_rel_offset ra, BS_REGS_RET
	sd	t3, BS_REGS_SP(sp)
	sd	s0, BS_REGS_FP(sp)
	sd	t1, BS_REGS_SIZE(sp)
	mv	a0, sp
	mv	a1, t2
	call	bs_enter
	arguments ld
	ld	t0, BS_REGS_IP(sp)
	ld	ra, BS_REGS_RET(sp)
	.cfi_restore ra
	ld	t1, BS_REGS_SIZE(sp)
	addi	sp, sp, ENTER_FRAME_SIZE
	.cfi_def_cfa_offset 0
	unmask
	jr	t0
END(bs_general_trampoline)

/* A graph entry that failed a test. t4 is top, and t6 its sp. */
FUNC(bs_graph_refused)
	li	t2, BS_HOOK_GRAPH
	bgeu	sp, t6, .Lenter_c
	ld	t5, BS_CPU_SKIP_FROM(tp)
	bltu	t4, t5, .Lenter_c
	unmask
	jr	t0
END(bs_graph_refused)

FUNC(bs_graph_trampoline)
	mask
	ld	t4, BS_CPU_TOP(tp)
	ld	t6, BS_FRAME_SP(t4)
	bgeu	sp, t6, bs_graph_refused /* a tail call or a longjmp */
	stamp	bs_graph_refused
	ld	t5, BS_CPU_GRAPH_BOUND(tp)
	sub	t5, t5, t3
	bgeu	t4, t5, bs_graph_refused
	addi	t4, t4, BS_FRAME_SIZE
	sd	ra, BS_FRAME_RET(t4)
	sd	sp, BS_FRAME_SP(t4)
	sd	t3, BS_FRAME_RECORD(t4)
	sd	t4, BS_CPU_TOP(tp)
	ori	t2, t2, BS_TAG_ENTRY
	commit	t0, 8
	unmask
	/*
	 * Calling the function's body points ra at the hook, which follows. To
	 * a return predictor this is a pop and a push, so it stays in step.
	 */
LABEL(bs_hooked_resume)
	jalr	ra, t0
END(bs_graph_trampoline)

/* a0 and a1 hold the result. The function's return address is in top. */
FUNC(bs_return_hook)
	.cfi_undefined ra
	mask
	ld	t4, BS_CPU_TOP(tp)
	ld	t6, BS_FRAME_SP(t4)
	bne	sp, t6, .Lexit_c
	stamp	.Lexit_c
	ld	ra, BS_FRAME_RET(t4)
	addi	t4, t4, -BS_FRAME_SIZE
	sd	t4, BS_CPU_TOP(tp)
	srai	t6, a0, 32
	bnez	t6, .Lhigh_word
	ori	t2, t2, BS_TAG_EXIT
.Lnarrow:
	commit	a0, 8
.Lunmask:
	unmask
LABEL(bs_return)
	ret

.Lhigh_word:
	addi	t5, t6, 1
	beqz	t5, .Lnarrow		/* BS_TAG_EXIT_NEGATIVE is 0 */
	ori	t2, t2, BS_TAG_EXIT_WIDE
	sw	t6, 8(t3)
	commit	a0, 12
	lw	t5, BS_CPU_TALLY(tp)
	addi	t5, t5, 1
	sw	t5, BS_CPU_TALLY(tp)
	j	.Lunmask

.Lexit_c:
	addi	sp, sp, -32
	sd	a0, (sp)
	sd	a1, 8(sp)
	sd	t1, 16(sp)
	addi	a1, sp, 32
	call	bs_exit
	mv	ra, a0
	ld	a0, (sp)
	ld	a1, 8(sp)
	ld	t1, 16(sp)
	addi	sp, sp, 32
	j	.Lunmask
END(bs_return_hook)
