/* SPDX-License-Identifier: MIT */
/*
 * The trampolines that mask.
 *
 * A patch site calls through t0: see trampolines.h. So ra is still the function's
 * return address. t1 keeps the status.
 */
#define CPU tp
#include <trace/shortcuts.inc>

	.macro	mask
	csrrci	t1, BS_STATUS, BS_STATUS_IE
	.endm

	/* Every other bit that t1 has is still set, so it needs no masking. */
	.macro	unmask
	csrs	BS_STATUS, t1
	.endm

	.section .text..bs_trampolines, "ax"

/* In the order of BS_HOOK_*. */
FUNC(bs_vectors)
	.rept	2
	j	bs_function_trampoline
	j	bs_graph_trampoline
	j	bs_stack_trampoline
	j	bs_general_trampoline
	j	bs_portable_trampoline
	j	bs_slow_trampoline
	.endr
END(bs_vectors)

FUNC(bs_function_trampoline)
	mask
	stamp	1f
	unless_room_for_call 1f
	function_call ra
	unmask
	jr	t0
1:	li	t2, BS_HOOK_FUNCTION
	j	.Lenter_c
END(bs_function_trampoline)

/* One load gets this thread's mark, on whichever CPU, so it need not mask. */
FUNC(bs_stack_trampoline)
	LOAD	t5, BS_CPU_STACK_MARK(tp)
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
	enter_in_c bs_masked_enter
	unmask
	jr	t0
END(bs_general_trampoline)

/* Part of the graph trampoline, which has no room for it before the hook. */
FUNC(bs_graph_refused)
	other_entry ra, sp, 1f, .Lgraph_c
1:	unmask
	jr	t0
.Lgraph_c:
	li	t2, BS_HOOK_GRAPH
	j	.Lenter_c
END(bs_graph_refused)

FUNC(bs_graph_trampoline)
	mask
	load_top
	unless_deeper sp, .Lgraph_c
	stamp	bs_graph_refused
	graph_entry ra, sp, bs_graph_refused
	unmask
	/*
	 * Calling the function's body points ra at the hook, which follows. To
	 * a return predictor this is a pop and a push, so it stays in step.
	 */
LABEL(bs_hooked_resume)
	jalr	ra, t0
END(bs_graph_trampoline)

FUNC(bs_return_hook)
	.cfi_undefined ra
	mask
	load_top
	graph_exit
	unmask
LABEL(bs_return)
	ret

	other_exits
	exit_in_c bs_masked_exit
	j	.Lexited
END(bs_return_hook)

	probe	bs_graph_probe, call t0, bs_vectors + 4 * (BS_HOOK_GRAPH - 1)
	probe	bs_general_probe, call t0, bs_vectors + 4 * (BS_HOOK_GENERAL - 1)
