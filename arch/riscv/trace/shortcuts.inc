/* SPDX-License-Identifier: MIT */
/*
 * What the three kinds of trampoline share. t0 is the ip, a0-a7 are live, t1-t6
 * are free, and CPU is the includer's register for that. Throughout:
 *
 *	t2 the counter   t3 head   t4 top
 */
#include <lib/linkage.h>
#include <offsets.h>
#include <trace/arch.h>

#define ASKS_PORT -16 /* from bs_portable_return to bs_asks_port */
/* struct bs_regs, t1, and padding to keep sp aligned */
#define ENTER_FRAME_SIZE (BS_REGS_SIZE + 16)

	/* The vectors and the hooks rely on where each instruction is. */
	.option	norvc
	.option	norelax

	/* Loads t3, and t2 with the tag's bits left clear. */
	.macro	stamp late
	csrr	t2, BS_COUNTER
	ld	t5, BS_CPU_DEADLINE(CPU)
	bgeu	t2, t5, \late
	slli	t2, t2, BS_TAG_BITS
	ld	t3, BS_CPU_HEAD(CPU)
	.endm

	/* Stores a record's first two words, and moves head past all of it. */
	.macro	commit second, size
	sw	t2, (t3)
	sw	\second, 4(t3)
	addi	t3, t3, \size
	sd	t3, BS_CPU_HEAD(CPU)
	.endm

	.macro	unless_room_for_call full
	ld	t5, BS_CPU_CALL_END(CPU)
	bgeu	t3, t5, \full
	.endm

	.macro	function_call caller
	ori	t2, t2, BS_TAG_CALL
	sw	\caller, 8(t3)
	commit	t0, 12
	.endm

	/* Loads t4. A call that is not deeper is a tail call or follows a longjmp. */
	.macro	unless_deeper sp, label
	ld	t4, BS_CPU_TOP(CPU)
	ld	t5, BS_FRAME_SP(t4)
	bgeu	\sp, t5, \label
	.endm

	.macro	push_frame ret, sp, record
	addi	t4, t4, BS_FRAME_SIZE
	sd	\ret, BS_FRAME_RET(t4)
	sd	\sp, BS_FRAME_SP(t4)
	sw	\record, BS_FRAME_RECORD(t4)
	sd	t4, BS_CPU_TOP(CPU)
	.endm

	.macro	graph_entry ret, sp, refused
	ld	t5, BS_CPU_GRAPH_BOUND(CPU)
	sub	t5, t5, t3
	bgeu	t4, t5, \refused
	push_frame \ret, \sp, t3
	ori	t2, t2, BS_TAG_ENTRY
	commit	t0, 8
.Lpushed:
	.endm

	/* For what graph_entry left: skips it, times it, or records its arguments too. */
	.macro	other_entry ret, sp, skipped, refused, args=1
	ld	t5, BS_CPU_SKIP_FROM(CPU)
	bgeu	t4, t5, \skipped
	ld	t5, BS_CPU_TIMED_BOUND(CPU)
	.if	\args
	bltu	t4, t5, .Ltimed_entry
	stamp	\refused
	ld	t5, BS_CPU_ARGS_BOUND(CPU)
	add	t6, t3, t4
	bgeu	t6, t5, \refused
	sw	t0, 8(t3)
	.irp	n, 0, 1, 2, 3, 4, 5, 6, 7
	srli	t5, a\n, 32
	sw	a\n, 12 + 8 * \n(t3)
	sw	t5, 16 + 8 * \n(t3)
	.endr
	push_frame \ret, \sp, t3
	ori	t2, t2, BS_TAG_LONG
	li	t5, BS_ARGS_HEADER
	commit	t5, (4 * BS_ARGS_RECORD_WORDS)
	lw	t5, BS_CPU_EXTRAS(CPU)
	li	t6, 1 << 16 | BS_ARGS_RECORD_WORDS
	add	t5, t5, t6
	sw	t5, BS_CPU_EXTRAS(CPU)
	j	.Lpushed
	.else
	bgeu	t4, t5, \refused
	.endif
.Ltimed_entry:
	csrr	t2, BS_COUNTER
	sd	t2, BS_FRAME_SIZE + BS_FRAME_TIME(t4)
	addi	t5, \sp, -1
	push_frame \ret, t5, t0
	j	.Lpushed
	.endm

	.macro	arguments op
	.irp	n, 0, 1, 2, 3, 4, 5, 6, 7
	\op	a\n, BS_REGS_ARGS + 8 * \n(sp)
	.endr
	\op	t0, BS_REGS_IP(sp)
	\op	ra, BS_REGS_RET(sp)
	\op	t1, BS_REGS_SIZE(sp)
	.endm

	/* Calls \function(regs, t2). */
	.macro	enter_in_c function
	mv	t3, sp
	addi	sp, sp, -ENTER_FRAME_SIZE
	.cfi_def_cfa_offset ENTER_FRAME_SIZE
	arguments sd
	.cfi_rel_offset ra, BS_REGS_RET
	sd	t3, BS_REGS_SP(sp)
	sd	s0, BS_REGS_FP(sp)
	mv	a0, sp
	mv	a1, t2
	call	\function
	arguments ld
	.cfi_restore ra
	addi	sp, sp, ENTER_FRAME_SIZE
	.cfi_def_cfa_offset 0
	.endm

	/* a0 and a1 hold the result. The return address ends up in ra. */
	.macro	graph_exit
	ld	t4, BS_CPU_TOP(CPU)
	ld	t6, BS_FRAME_SP(t4)
	bne	sp, t6, .Ltimed
	stamp	.Lfor_c
	ld	ra, BS_FRAME_RET(t4)
	addi	t4, t4, -BS_FRAME_SIZE
	sd	t4, BS_CPU_TOP(CPU)
	srai	t6, a0, 32
	bnez	t6, .Lhigh_word
	ori	t2, t2, BS_TAG_EXIT
.Lnarrow:
	commit	a0, 8
.Lexited:
	.endm

	/* The exits that graph_exit leaves. Those for C fall out of its end. */
	.macro	other_exits
.Lhigh_word:
	addi	t5, t6, 1
	beqz	t5, .Lnarrow		/* BS_TAG_EXIT_NEGATIVE is 0 */
	ori	t2, t2, BS_TAG_EXIT_WIDE
	sw	t6, 8(t3)
	commit	a0, 12
	lw	t5, BS_CPU_EXTRAS(CPU)
	addi	t5, t5, 1
	sw	t5, BS_CPU_EXTRAS(CPU)
	j	.Lexited
.Ltimed:
	addi	t6, t6, 1
	bne	sp, t6, .Lfor_c
	csrr	t2, BS_COUNTER
	ld	t5, BS_FRAME_TIME(t4)
	sub	t2, t2, t5
	ld	t5, BS_CPU_THRESHOLD(CPU)
	bgeu	t2, t5, .Lfor_c
	ld	ra, BS_FRAME_RET(t4)
	addi	t4, t4, -BS_FRAME_SIZE
	sd	t4, BS_CPU_TOP(CPU)
	j	.Lexited
.Lfor_c:
	.endm

	.macro	exit_in_c function
	addi	sp, sp, -32
	sd	a0, (sp)
	sd	a1, 8(sp)
	sd	t1, 16(sp)
	addi	a1, sp, 32
	call	\function
	mv	ra, a0
	ld	a0, (sp)
	ld	a1, 8(sp)
	ld	t1, 16(sp)
	addi	sp, sp, 32
	.endm

	.macro	probe name, call:vararg
FUNC(\name)
	\call
	tail	bs_cost_probe
END(\name)
	.endm

	/* For the portable ones. */
	.macro	lock closed
	ld	t5, BS_CPU_LOCK(CPU)
	bne	t5, CPU, \closed
	sd	zero, BS_CPU_LOCK(CPU)
	.endm

	.macro	unlock
	sd	CPU, BS_CPU_LOCK(CPU)
	.endm
