/* SPDX-License-Identifier: MIT */
/*
 * What the three kinds of trampoline share. CTR is the ip, LR the function's
 * return address, and r1 its caller's. r3-r10 are live; r0, r11, r12 and cr0 are
 * free, and so is the red zone. CPU is the includer's register for that.
 */
#include <lib/linkage.h>
#include <offsets.h>
#include <trace/arch.h>

/* The ABI's frame header, and the frames around calls to C. */
#define LR_SAVE 16
#define HEADER BS_FRAME_HEADER
#define ENTER_FRAME (HEADER + BS_REGS_SIZE + 16)
#define EXIT_FRAME (HEADER + 48)

/* In the red zone, and just within ENTER_FRAME. */
#define SPILL -8
#define CHAIN -16 /* for -pg, which leaves a nested function's r11 live */

	.abiversion _CALL_ELF

	/* Makes a record's first word in \tag. */
	.macro	add_time tag, counter
	rlwimi	\tag, \counter, BS_TAG_BITS, 0, 31 - BS_TAG_BITS
	.endm

	.macro	unless_below reg, limit, label
	ld	%r0, \limit
	cmpld	\reg, %r0
	bge-	\label
	.endm

	/* Writes the tag in r0 and the ip in r11 at head, left in r12. */
	.macro	scribble late
	ld	%r12, BS_CPU_HEAD(CPU)
	stw	%r11, 4(%r12)
	mftb	%r11
	add_time %r0, %r11
	stw	%r0, 0(%r12)
	unless_below %r11, BS_CPU_DEADLINE(CPU), \late
	.endm

	/* r0 is the caller. */
	.macro	finish_call
	stw	%r0, 8(%r12)
	addi	%r12, %r12, 12
	std	%r12, BS_CPU_HEAD(CPU)
	.endm

	/* Leaves top in r11. A call that is not deeper is a tail call or follows a longjmp. */
	.macro	unless_deeper label
	ld	%r11, BS_CPU_TOP(CPU)
	unless_below %r1, BS_FRAME_SP(%r11), \label
	.endm

	/* A record has a number's low word first. POWER stores a doubleword at any word. */
	.macro	store_number reg, at
#ifdef __BIG_ENDIAN__
	rotldi	%r0, \reg, 32
	std	%r0, \at(%r12)
#else
	std	\reg, \at(%r12)
#endif
	.endm

	/* Moves r11 up to a frame for the record at r12. */
	.macro	attach_frame
	mflr	%r0
	stdu	%r0, BS_FRAME_SIZE + BS_FRAME_RET(%r11)
	std	%r1, BS_FRAME_SP(%r11)
	stw	%r12, BS_FRAME_RECORD(%r11)
	.endm

	.macro	finish_entry refused
	ld	%r0, BS_CPU_GRAPH_BOUND(CPU)
	sub	%r0, %r0, %r12
	cmpld	%r11, %r0
	bge-	\refused
	attach_frame
	addi	%r12, %r12, 8
.Lpush:
	std	%r12, BS_CPU_HEAD(CPU)
	std	%r11, BS_CPU_TOP(CPU)
	.endm

	/*
	 * For a call that is deeper, but that finish_entry did not take: skips it,
	 * times it, or adds its arguments to what was scribbled.
	 */
	.macro	other_entry skipped, refused, spilled
	unless_below %r11, BS_CPU_SKIP_FROM(CPU), \skipped
	unless_below %r11, BS_CPU_TIMED_BOUND(CPU), 6f
	mftb	%r0
	std	%r0, BS_FRAME_SIZE + BS_FRAME_TIME(%r11)
	lwz	%r0, 4(%r12)
	stw	%r0, BS_FRAME_SIZE + BS_FRAME_RECORD(%r11)
	subi	%r0, %r1, 1
	std	%r0, BS_FRAME_SIZE + BS_FRAME_SP(%r11)
	mflr	%r0
	stdu	%r0, BS_FRAME_SIZE + BS_FRAME_RET(%r11)
	b	.Lpush

6:	add	%r11, %r11, %r12
	unless_below %r11, BS_CPU_ARGS_BOUND(CPU), \refused
	mftb	%r11
	unless_below %r11, BS_CPU_DEADLINE(CPU), \refused
	li	%r0, BS_TAG_LONG
	add_time %r0, %r11
	stw	%r0, 0(%r12)
	lwz	%r0, 4(%r12)
	stw	%r0, 8(%r12)
	li	%r0, BS_ARGS_HEADER
	stw	%r0, 4(%r12)
	.irp	reg, 3, 4, 5, 6, 7, 8, 9
	store_number \reg, (12 + 8 * (\reg - 3))
	.endr
	.if	\spilled
	ld	%r11, SPILL(%r1)
	store_number %r11, 68
	.else
	store_number %r10, 68
	.endif
	lwz	%r11, BS_CPU_EXTRAS(CPU)
	addis	%r11, %r11, 1
	addi	%r11, %r11, BS_ARGS_RECORD_WORDS
	stw	%r11, BS_CPU_EXTRAS(CPU)
	ld	%r11, BS_CPU_TOP(CPU)
	attach_frame
	addi	%r12, %r12, 4 * BS_ARGS_RECORD_WORDS
	b	.Lpush
	.endm

	.macro	arguments op
	.irp	reg, 3, 4, 5, 6, 7, 8, 9, 10
	\op	\reg, HEADER + BS_REGS_ARGS + (\reg - 3) * 8(%r1)
	.endr
	.endm

	/* Calls \function(regs, r12). Then r0 is the return address too. */
	.macro	enter_in_c function
	mflr	%r0
	std	%r0, LR_SAVE(%r1)
	mr	%r11, %r1
	stdu	%r1, -ENTER_FRAME(%r1)
	.cfi_def_cfa_offset ENTER_FRAME
	.cfi_offset lr, LR_SAVE
	arguments std
	std	%r0, HEADER + BS_REGS_RET(%r1)
	mfctr	%r0
	std	%r0, HEADER + BS_REGS_IP(%r1)
	std	%r11, HEADER + BS_REGS_SP(%r1)
	std	%r31, HEADER + BS_REGS_FP(%r1)
	addi	%r3, %r1, HEADER
	mr	%r4, %r12
	bl	\function
	nop
	arguments ld
	ld	%r0, HEADER + BS_REGS_IP(%r1)
	mtctr	%r0
	ld	%r0, HEADER + BS_REGS_RET(%r1)
	mtlr	%r0
	addi	%r1, %r1, ENTER_FRAME
	.cfi_def_cfa_offset 0
	.cfi_restore lr
	.endm

	/*
	 * The result is in r3 and r4, and without hardware floating point a complex
	 * one goes on to r6. The return address ends up in LR. This keeps r10 and r12.
	 *
	 *	r7 the counter   r8 top   r9 head
	 */
	.macro	graph_exit
	mftb	%r7
	ld	%r11, BS_CPU_DEADLINE(CPU)	/* which ends in BS_TAG_EXIT */
	cmpld	%r7, %r11
	bge-	.Ltimed
	ld	%r8, BS_CPU_TOP(CPU)
	ld	%r0, BS_FRAME_SP(%r8)
	cmpld	%r1, %r0
	bne-	.Lfor_c
	ld	%r9, BS_CPU_HEAD(CPU)
	sradi.	%r0, %r3, 32
	bne-	.Lhigh_word
.Lnarrow:
	add_time %r11, %r7
	addi	%r7, %r9, 8
.Lcommit:
	stw	%r11, 0(%r9)
	stw	%r3, 4(%r9)
	std	%r7, BS_CPU_HEAD(CPU)
.Lpop:
	ld	%r0, BS_FRAME_RET(%r8)
	mtlr	%r0
	subi	%r8, %r8, BS_FRAME_SIZE
	std	%r8, BS_CPU_TOP(CPU)
	.endm

	/* The exits that graph_exit leaves. Those for C fall out of its end. */
	.macro	other_exits
.Lhigh_word:
	addic.	%r11, %r0, 1
	beq+	.Lnarrow		/* BS_TAG_EXIT_NEGATIVE is 0 */
	stw	%r0, 8(%r9)
	lwz	%r11, BS_CPU_EXTRAS(CPU)
	addi	%r11, %r11, 1
	stw	%r11, BS_CPU_EXTRAS(CPU)
	li	%r11, BS_TAG_EXIT_WIDE
	add_time %r11, %r7
	addi	%r7, %r9, 12
	b	.Lcommit
.Ltimed:
	ld	%r8, BS_CPU_TOP(CPU)
	ld	%r9, BS_FRAME_SP(%r8)
	addi	%r9, %r9, 1
	cmpld	%r1, %r9
	bne-	.Lfor_c
	ld	%r0, BS_FRAME_TIME(%r8)
	sub	%r7, %r7, %r0
	ld	%r0, BS_CPU_THRESHOLD(CPU)
	cmpld	%r7, %r0
	blt+	.Lpop
.Lfor_c:
	.endm

	.macro	results op
	.irp	reg, 3, 4, 5, 6
	\op	\reg, HEADER + (\reg - 3) * 8(%r1)
	.endr
	\op	%r12, HEADER + 32(%r1)
	.endm

	.macro	exit_in_c function
	stdu	%r1, -EXIT_FRAME(%r1)
	results	std
	addi	%r4, %r1, EXIT_FRAME
	bl	\function
	nop
	mtlr	%r3
	results	ld
	addi	%r1, %r1, EXIT_FRAME
	.endm

	.macro	address reg, symbol
	addis	\reg, %r2, \symbol@toc@ha
	addi	\reg, \reg, \symbol@toc@l
	.endm

	/* C calls a probe through a pointer. Whatever else is written here needs no descriptor. */
	.macro	begin_probe name
#if _CALL_ELF == 2
FUNC(\name)
#else
	.pushsection .opd, "aw"
	.balign	8
	.type	\name, %function
LABEL(\name)
	.quad	.L\name, .TOC.@tocbase, 0
	.popsection
.L\name:
	.cfi_startproc
#endif
	.endm

	.macro	end_probe name
#if _CALL_ELF == 2
END(\name)
#else
	.cfi_endproc
	.size	\name, . - .L\name
#endif
	.endm

	/* A site, and then its stub. */
	.macro	probe name, trampoline
	begin_probe \name
	b	2f
1:	b	bs_cost_probe
	nop
2:	address	%r11, 1b
	b	\trampoline
	end_probe \name
	.endm

	/* For the portable ones. */
	.macro	find_cpu
	addis	CPU, %r2, bs_port_buffer@toc@ha
	ld	CPU, bs_port_buffer@toc@l(CPU)
	.endm

	.macro	if_port_is_asked label
	addis	%r12, %r2, bs_asks_port@toc@ha
	lwz	%r12, bs_asks_port@toc@l(%r12)
	cmpwi	%r12, 0
	bne-	\label
	.endm

	.macro	lock closed
.Lreserve\@:
	ldarx	%r0, 0, CPU
	cmpld	%r0, CPU
	bne-	\closed
	stdcx.	%r1, 0, CPU
	bne-	.Lreserve\@
	.endm

	/* An entry has borrowed CPU from the arguments. */
	.macro	unlock_and_restore
	std	CPU, BS_CPU_LOCK(CPU)
	ld	CPU, SPILL(%r1)
	.endm

	/* A portable entry from its recorded ip on. It falls out of the end to be hooked. */
	.macro	portable_entry
	ld	%r12, BS_CPU_HEAD(CPU)
	stw	%r11, 4(%r12)
	mftb	%r11
	unless_below %r11, BS_CPU_ENTRY_DEADLINE(CPU), .Llate
	add_time %r0, %r11
	stw	%r0, 0(%r12)
	unless_deeper .Lrefused
	finish_entry .Lfull
	unlock_and_restore
	.endm

	/* What portable_entry leaves. \load_caller sets r0. */
	.macro	portable_others load_caller
.Lfull:
	unless_below %r12, BS_CPU_CALL_END(CPU), 5f
	lwz	%r11, 0(%r12)
	addi	%r11, %r11, BS_TAG_CALL - BS_TAG_ENTRY
	stw	%r11, 0(%r12)
	\load_caller
	finish_call
	b	3f
.Llate:
	unless_deeper .Lrefused
5:	other_entry 3f, .Lrefused, 1
3:	std	CPU, BS_CPU_LOCK(CPU)
.Lunhooked:
	ld	CPU, SPILL(%r1)
	ld	%r11, CHAIN(%r1)
	mflr	%r0
	bctr
.Lrefused:
	std	CPU, BS_CPU_LOCK(CPU)
.Lclosed:
	ld	CPU, SPILL(%r1)
	b	bs_portable_slowly
	.endm

	.macro	portable_return
	.cfi_undefined lr
	find_cpu
	lock	2f
	graph_exit
	std	CPU, BS_CPU_LOCK(CPU)
	blr

	other_exits
	std	CPU, BS_CPU_LOCK(CPU)
2:	exit_in_c bs_portable_exit
	blr
	.endm
