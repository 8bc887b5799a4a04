/* SPDX-License-Identifier: MIT */
/*
 * The trampolines that mask.
 *
 * A patch site is "mov x9, x30" and then a nop or a bl to one of these. So x30
 * is the ip. x10 keeps DAIF, and tpidr_el1 is the CPU.
 */
#include <trace/shortcuts.inc>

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

	/* Both moves precede the unmasking, for bs_leave_trampoline(). */
	.macro	resume
	mov	x17, x30
	mov	x30, x9
	b	bs_resume
	.endm

	.section .text..bs_trampolines, "ax"

FUNC(bs_function_trampoline)
	.cfi_register x30, x9
	mask
	load_head_and_top
	stamp	1f
	unless_room_for_call 1f
	function_call w30, w9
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
	enter_in_c bs_masked_enter
	b	bs_resume
END(bs_general_trampoline)

FUNC(bs_graph_trampoline)
	.cfi_register x30, x9
	mask
	mov	x17, sp
	load_head_and_top
	stamp	.Lrefused
	graph_entry w30, .Lrefused
	mov	x17, x30
	adr	x30, bs_return_hook
	/* Goes on at x17. A ret, since that is no landing pad for BTI. */
LABEL(bs_resume)
	.cfi_register x30, x17
	unmask_and_go_to_x17

.Lrefused:
	.cfi_register x30, x9
	other_entry w30, 1f, 2f
1:	resume
2:	mov	w12, #BS_HOOK_GRAPH
	b	enter_c
END(bs_graph_trampoline)

FUNC(bs_return_hook)
	.cfi_undefined x30
	mask
	load_head_and_top
	graph_exit
LABEL(bs_return)
	unmask_and_go_to_x17

	other_exits
	exit_in_c bs_masked_exit
	b	bs_return
END(bs_return_hook)

	probe	bs_graph_probe, bl bs_graph_trampoline
	probe	bs_general_probe, bl bs_general_trampoline
