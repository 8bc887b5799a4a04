/* SPDX-License-Identifier: MIT */
/*
 * The trampolines that mask.
 *
 * A stub (see stubs.h) branches to one of these with the ip in r11. The red zone
 * keeps the MSR. unwind.c counts the instructions that come before each masking.
 */
#define CPU %r13
#include <trace/shortcuts.inc>

#if (BS_TAG_ENTRY & BS_MSR_MASKED) == 0
#error "the graph trampoline masks interrupts with its tag"
#endif

	/* Leaves \msr in r0. */
	.macro	mask msr=BS_MSR_MASKED
	mfmsr	%r0
	std	%r0, SPILL(%r1)
	li	%r0, \msr
	mtmsrd	%r0, 1
	.endm

	.macro	unmask
	ld	%r0, SPILL(%r1)
	mtmsrd	%r0, 1
	.endm

	.section .text..bs_trampolines, "ax"

FUNC(bs_function_trampoline)
	mtctr	%r11
	mask
	li	%r0, BS_TAG_CALL
	scribble 1f
	unless_below %r12, BS_CPU_CALL_END(CPU), 1f
	mflr	%r0
	finish_call
	unmask
LABEL(bs_function_resume)
	bctr
1:	li	%r12, BS_HOOK_FUNCTION
	b	.Lenter_c
END(bs_function_trampoline)

/* One load needs no masking: the mark follows a thread from CPU to CPU. */
FUNC(bs_stack_trampoline)
	mtctr	%r11
	ld	%r0, BS_CPU_STACK_MARK(CPU)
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
	enter_in_c bs_masked_enter
.Lresume:
	unmask
LABEL(bs_resume)
	bctr
END(bs_general_trampoline)

FUNC(bs_graph_trampoline)
	mtctr	%r11
	mask	BS_TAG_ENTRY
	scribble bs_graph_refused
	unless_deeper bs_graph_refused
	finish_entry bs_graph_refused
	unmask
	/* A real call hooks LR, and keeps the return predictor in step. */
LABEL(bs_hooked_resume)
	bctrl
END(bs_graph_trampoline)

/* This must follow the bctrl. r12 keeps the MSR. */
FUNC(bs_return_hook)
	.cfi_undefined lr
	mfmsr	%r12
	li	%r0, BS_MSR_MASKED
	mtmsrd	%r0, 1
	graph_exit
.Lreturn:
	mtmsrd	%r12, 1
LABEL(bs_return)
	blr

	other_exits
	exit_in_c bs_masked_exit
	b	.Lreturn
END(bs_return_hook)

/* Part of the graph trampoline, which has no room for it before the hook. */
FUNC(bs_graph_refused)
	unless_deeper 1f
	other_entry .Lresume, 1f, 0
1:	li	%r12, BS_HOOK_GRAPH
	b	.Lenter_c
END(bs_graph_refused)

	probe	bs_graph_probe, bs_graph_trampoline
	probe	bs_general_probe, bs_general_trampoline
