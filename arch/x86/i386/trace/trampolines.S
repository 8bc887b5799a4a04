/* SPDX-License-Identifier: MIT */
/*
 * The trampolines that mask.
 *
 * A patch site is a five-byte nop or a call to one of these, so the stack holds
 * the ip and then the function's return address. Only the arithmetic flags are
 * free. %gs is the CPU.
 */
#define CPU(offset) %gs:offset
#define PUSHED BS_MASKED_PUSH
#include <trace/shortcuts.inc>

	/* \label names the unmasked instruction, for bs_leave_trampoline(). */
	.macro	resume label
	.cfi_remember_state
	restore_all
	unmask
LABEL(\label)
	ret
	.cfi_restore_state
	.endm

	.section .text..bs_trampolines, "ax"

FUNC(bs_function_trampoline)
	mask
	begin_entry
	stamp	1f
	scribble BS_TAG_CALL
	finish_call 1f
	resume	bs_function_resume
1:	mov	$BS_HOOK_FUNCTION, %edx
	jmp	.Lenter_c
END(bs_function_trampoline)

/* The mark follows the thread and one instruction reads it: no need to mask. */
FUNC(bs_stack_trampoline)
	push	%eax
	.cfi_adjust_cfa_offset 4
	lea	12(%esp), %eax		/* bs_regs.sp */
	cmp	%gs:BS_CPU_STACK_MARK, %eax
	pop	%eax
	.cfi_adjust_cfa_offset -4
LABEL(bs_stack_popped)
	jb	bs_stack_mask
	ret
LABEL(bs_stack_mask)
	mask
	begin_entry
	mov	$BS_HOOK_STACK, %edx
	jmp	.Lenter_c
END(bs_stack_trampoline)

FUNC(bs_general_trampoline)
	mask
	begin_entry
	mov	$BS_HOOK_GENERAL, %edx
.Lenter_c:
	enter_in_c bs_masked_enter
	resume	bs_general_resume
END(bs_general_trampoline)

FUNC(bs_graph_trampoline)
	mask
	begin_entry
	stamp	.Lrefused
	scribble BS_TAG_ENTRY
	unless_deeper .Lgraph_c
	finish_entry bs_return_hook, 0, .Largs
.Lgraph_done:
	resume	bs_graph_resume

.Largs:
	args_entry bs_return_hook, 0, 0, .Lrefused
.Lrefused:
	other_entry bs_return_hook, 0, .Lgraph_done, .Lgraph_c
.Lgraph_c:
	mov	$BS_HOOK_GRAPH, %edx
	jmp	.Lenter_c
END(bs_graph_trampoline)

FUNC(bs_return_hook)
	return_stubs
	mask
	begin_exit
	graph_exit
.Lexit_done:
	.cfi_remember_state
	end_exit
	unmask
LABEL(bs_return)
	notrack jmp *%ecx		/* a return address has no endbr32 */
	.cfi_restore_state

	other_exits
	exit_in_c bs_masked_exit
	jmp	.Lexit_done
END(bs_return_hook)

	probe	bs_graph_probe, bs_graph_trampoline
	probe	bs_general_probe, bs_general_trampoline
