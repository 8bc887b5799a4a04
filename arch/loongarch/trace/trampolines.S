/* SPDX-License-Identifier: MIT */
/*
 * The trampolines that mask.
 *
 * A patch site calls through $t0: see insn.h. So $ra is still the function's
 * return address. $t1 keeps the mode, and $t7 the bit of it that changes.
 */
#define CPU $r21
#include <trace/shortcuts.inc>

	.macro	mask
	li.w	$t7, BS_CRMD_IE
	move	$t1, $zero
	csrxchg	$t1, $t7, BS_CRMD
	.endm

	.macro	unmask
	csrxchg	$t1, $t7, BS_CRMD
	.endm

	.section .text..bs_trampolines, "ax"

/* unwind.c counts on this being the first. */
FUNC(bs_function_trampoline)
	mask
	stamp	1f
	unless_room_for_call 1f
	function_call $ra
	unmask
	jr	$t0
1:	li.w	$t2, BS_HOOK_FUNCTION
	b	.Lenter_c
END(bs_function_trampoline)

/* One load gets this thread's mark, on whichever CPU, so it need not mask. */
FUNC(bs_stack_trampoline)
	ld.d	$t5, CPU, BS_CPU_STACK_MARK
	bltu	$sp, $t5, 1f
	jr	$t0
1:	mask
	li.w	$t2, BS_HOOK_STACK
	b	.Lenter_c
END(bs_stack_trampoline)

FUNC(bs_general_trampoline)
	mask
	li.w	$t2, BS_HOOK_GENERAL
.Lenter_c:
	enter_in_c bs_masked_enter
	li.w	$t7, BS_CRMD_IE
	unmask
	jr	$t0
END(bs_general_trampoline)

/* Part of the graph trampoline, which has no room for it before the hook. */
FUNC(bs_graph_refused)
	other_entry $ra, $sp, 1f, .Lgraph_c
1:	unmask
	jr	$t0
.Lgraph_c:
	li.w	$t2, BS_HOOK_GRAPH
	b	.Lenter_c
END(bs_graph_refused)

FUNC(bs_graph_trampoline)
	mask
	unless_deeper $sp, .Lgraph_c
	stamp	bs_graph_refused
	graph_entry $ra, $sp, bs_graph_refused
	unmask
	/*
	 * Calling the function's body points $ra at the hook, which follows.
	 * Each return then has its call, so a predictor stays in step.
	 */
LABEL(bs_hooked_resume)
	jirl	$ra, $t0, 0
END(bs_graph_trampoline)

FUNC(bs_return_hook)
	.cfi_undefined 1
	mask
	graph_exit
	unmask
LABEL(bs_return)
	ret

	other_exits
	exit_in_c bs_masked_exit
	li.w	$t7, BS_CRMD_IE
	b	.Lexited
END(bs_return_hook)

	probe	bs_graph_probe, bs_graph_trampoline
	probe	bs_general_probe, bs_general_trampoline
