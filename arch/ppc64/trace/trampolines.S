/* SPDX-License-Identifier: MIT */
/*
 * A stub (see stubs.h) branches to one of these with the ip in r11. LR is still
 * the function's return address, and r1 its caller's. r3-r10 are live; r0, r11,
 * r12, CTR and cr0 are free, and so is the red zone. On the way in:
 *
 *	CTR the ip   SAVED_MSR(r1) the MSR   r12 head   r13 the CPU
 *
 * unwind.c counts the instructions that come before each masking.
 */
#include <offsets.h>
#include <trace/arch.h>
#include <lib/linkage.h>

#define SAVED_MSR -8

/* The ABI's frame header, and the frames around calls to C. */
#define LR_SAVE 16
#define HEADER 32
#define ENTER_FRAME (HEADER + BS_REGS_SIZE + 16)
#define EXIT_FRAME (HEADER + 48)

#if (BS_TAG_ENTRY & BS_MSR_MASKED) == 0
#error "the graph trampoline masks interrupts with its tag"
#endif

	.abiversion 2

	/* Leaves \msr in r0. */
	.macro	mask msr=BS_MSR_MASKED
	mfmsr	%r0
	std	%r0, SAVED_MSR(%r1)
	li	%r0, \msr
	mtmsrd	%r0, 1
	.endm

	.macro	unmask
	ld	%r0, SAVED_MSR(%r1)
	mtmsrd	%r0, 1
	.endm

	/* Makes a record's first word in \tag. */
	.macro	add_time tag, counter
	rlwimi	\tag, \counter, BS_TAG_BITS, 0, 31 - BS_TAG_BITS
	.endm

	.macro	unless_below reg, limit, label
	ld	%r0, \limit
	cmpld	\reg, %r0
	bge-	\label
	.endm

	.macro	arguments op
	.irp	reg, 3, 4, 5, 6, 7, 8, 9, 10
	\op	\reg, HEADER + BS_REGS_ARGS + (\reg - 3) * 8(%r1)
	.endr
	.endm

	.section .bs_trampolines, "ax"

FUNC(bs_function_trampoline)
	mtctr	%r11
	mask
	ld	%r12, BS_CPU_HEAD(%r13)
	stw	%r11, 4(%r12)
	mftb	%r11
	unless_below %r11, BS_CPU_DEADLINE(%r13), 1f
	unless_below %r12, BS_CPU_CALL_END(%r13), 1f
	li	%r0, BS_TAG_CALL
	add_time %r0, %r11
	stw	%r0, 0(%r12)
	mflr	%r0
	stw	%r0, 8(%r12)
	addi	%r12, %r12, 12
	std	%r12, BS_CPU_HEAD(%r13)
	unmask
LABEL(bs_function_resume)
	bctr
1:	li	%r12, BS_HOOK_FUNCTION
	b	.Lenter_c
END(bs_function_trampoline)

/* One load needs no masking: the mark follows a thread from CPU to CPU. */
FUNC(bs_stack_trampoline)
	mtctr	%r11
	ld	%r0, BS_CPU_STACK_MARK(%r13)
	cmpld	%r1, %r0
	bgectr+
	mask
	li	%r12, BS_HOOK_STACK
	b	.Lenter_c
END(bs_stack_trampoline)

FUNC(bs_general_trampoline)
	mtctr	%r11
	mask
	li	%r12, BS_HOOK_GENERAL
.Lenter_c:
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
	bl	bs_enter
	arguments ld
	ld	%r0, HEADER + BS_REGS_IP(%r1)
	mtctr	%r0
	ld	%r0, HEADER + BS_REGS_RET(%r1)
	mtlr	%r0
	addi	%r1, %r1, ENTER_FRAME
	.cfi_def_cfa_offset 0
	.cfi_restore lr
.Lresume:
	unmask
LABEL(bs_resume)
	bctr
END(bs_general_trampoline)

FUNC(bs_graph_trampoline)
	mtctr	%r11
	mask	BS_TAG_ENTRY
	ld	%r12, BS_CPU_HEAD(%r13)
	stw	%r11, 4(%r12)
	mftb	%r11
	add_time %r0, %r11
	stw	%r0, 0(%r12)
	unless_below %r11, BS_CPU_DEADLINE(%r13), bs_graph_refused
	ld	%r11, BS_CPU_TOP(%r13)
	/* Not deeper: a tail call or a longjmp. */
	unless_below %r1, BS_FRAME_SP(%r11), bs_graph_refused
	ld	%r0, BS_CPU_GRAPH_BOUND(%r13)
	sub	%r0, %r0, %r12
	cmpld	%r11, %r0
	bge-	bs_graph_refused
	mflr	%r0
	stdu	%r0, BS_FRAME_SIZE + BS_FRAME_RET(%r11)
	std	%r1, BS_FRAME_SP(%r11)
	std	%r12, BS_FRAME_RECORD(%r11)
	addi	%r12, %r12, 8
	std	%r12, BS_CPU_HEAD(%r13)
	std	%r11, BS_CPU_TOP(%r13)
	unmask
	/* A real call hooks LR, and keeps the return predictor in step. */
LABEL(bs_hooked_resume)
	bctrl
END(bs_graph_trampoline)

/*
 * This must follow the bctrl. The result is in r3 and r4, and without hardware
 * floating point a complex one goes on to r6. The return address is in top.
 *
 *	r7 the counter   r8 top   r9 head   r10 the tag   r12 the MSR
 */
FUNC(bs_return_hook)
	.cfi_undefined lr
	mfmsr	%r12
	li	%r0, BS_MSR_MASKED
	mtmsrd	%r0, 1
	mftb	%r7
	unless_below %r7, BS_CPU_DEADLINE(%r13), .Lexit_c
	ld	%r8, BS_CPU_TOP(%r13)
	ld	%r0, BS_FRAME_SP(%r8)
	cmpld	%r1, %r0
	bne-	.Lexit_c
	ld	%r9, BS_CPU_HEAD(%r13)
	sradi	%r11, %r3, 32
	addi	%r10, %r11, 1
	cmpldi	%r10, BS_TAG_EXIT
	bgt-	.Lwide
	addi	%r11, %r9, 8
.Lcommit:
	add_time %r10, %r7
	stw	%r10, 0(%r9)
	stw	%r3, 4(%r9)
	std	%r11, BS_CPU_HEAD(%r13)
	ld	%r0, BS_FRAME_RET(%r8)
	mtlr	%r0
	subi	%r8, %r8, BS_FRAME_SIZE
	std	%r8, BS_CPU_TOP(%r13)
.Lreturn:
	mtmsrd	%r12, 1
LABEL(bs_return)
	blr

.Lwide:
	stw	%r11, 8(%r9)
	lwz	%r11, BS_CPU_TALLY(%r13)
	addi	%r11, %r11, 1
	stw	%r11, BS_CPU_TALLY(%r13)
	li	%r10, BS_TAG_EXIT_WIDE
	addi	%r11, %r9, 12
	b	.Lcommit

	.macro	results op
	.irp	reg, 3, 4, 5, 6
	\op	\reg, HEADER + (\reg - 3) * 8(%r1)
	.endr
	\op	%r12, HEADER + 32(%r1)
	.endm

.Lexit_c:
	stdu	%r1, -EXIT_FRAME(%r1)
	results	std
	addi	%r4, %r1, EXIT_FRAME
	bl	bs_exit
	mtlr	%r3
	results	ld
	addi	%r1, %r1, EXIT_FRAME
	b	.Lreturn
END(bs_return_hook)

/* Part of the graph trampoline, which has no room for it before the hook. */
FUNC(bs_graph_refused)
	ld	%r11, BS_CPU_TOP(%r13)
	li	%r12, BS_HOOK_GRAPH
	unless_below %r1, BS_FRAME_SP(%r11), .Lenter_c
	unless_below %r11, BS_CPU_SKIP_FROM(%r13), .Lresume
	b	.Lenter_c
END(bs_graph_refused)
