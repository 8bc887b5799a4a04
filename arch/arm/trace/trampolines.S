/* SPDX-License-Identifier: MIT */
/* The trampolines that mask, for a site that insns.h describes. r5 keeps the mask. */
#define HEAD r2
#define TOP r3
#define FRAME r6
#include <trace/shortcuts.inc>

	.macro	stamp
	bl	bs_port_clock
	add	HEAD, r4, #BS_CPU_HEAD
	ldm	HEAD, {HEAD, TOP, r7, ip, lr}
	.endm

	.macro	fetch
	fetch_for_site
	.endm

	/* bs_leave_trampoline() knows the size of these. */
#if __ARM_ARCH_PROFILE == 'M'
	.macro	mask
	mrs	r5, primask
	cpsid	i
	ldr	r4, =bs_lent_cpu
	ldr	r4, [r4]
	.endm

	.macro	unmask
	msr	primask, r5
	.endm
#else
	.macro	mask
	mrs	r5, cpsr
	cpsid	if
	mrc	p15, 0, r4, c13, c0, 4
	.endm

	.macro	unmask
	msr	cpsr_c, r5
	.endm
#endif

	.macro	resume
	ldr	lr, [sp, #SAVED_IP]
	b	bs_resume
	.endm

	.macro	go_to_c hook
	movs	r6, #\hook
	b	.Lenter_c
	.endm

	.section .text..bs_trampolines, "ax"

FUNC(bs_function_trampoline)
	save_for_site
	mask
	if_mode_changed 1f
	stamp
	if_late	1f
	unless_room_for_call 1f
	fetch
	function_call
	resume
1:	go_to_c	BS_HOOK_FUNCTION
END(bs_function_trampoline)

FUNC(bs_stack_trampoline)
	save_for_site
	mask
	ldr	r0, [r4, #BS_CPU_STACK_MARK]
	add	r1, sp, #BS_SP_BIAS
	cmp	r1, r0
	blo	1f
	resume
1:	go_to_c	BS_HOOK_STACK
END(bs_stack_trampoline)

FUNC(bs_general_trampoline)
	save_for_site
	mask
	movs	r6, #BS_HOOK_GENERAL
.Lenter_c:
	enter_in_c bs_masked_enter
	b	bs_resume
END(bs_general_trampoline)

FUNC(bs_graph_trampoline)
	save_for_site
	mask
	if_mode_changed 4f
	mov	FRAME, sp
	stamp
	if_late	2f
	graph_entry 1f, 4f
	ldr	lr, =bs_return_hook
LABEL(bs_resume)
	unmask
	restore_and_go_on

1:	entry_with_arguments 2f
2:	other_entry 3f, 4f
3:	resume
4:	go_to_c	BS_HOOK_GRAPH
END(bs_graph_trampoline)

FUNC(bs_return_hook)
	.cfi_undefined lr
	save
	mask
	stamp
	graph_exit
LABEL(bs_return)
	unmask
	restore_and_go_on

	other_exits
	exit_in_c bs_masked_exit
	b	bs_return
END(bs_return_hook)

	probe	bs_graph_probe, bl bs_graph_trampoline
	probe	bs_general_probe, bl bs_general_trampoline
	.ltorg
