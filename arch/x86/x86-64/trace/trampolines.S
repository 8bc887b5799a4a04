/* SPDX-License-Identifier: MIT */
/*
 * The trampolines that mask.
 *
 * A patch site is a five-byte nop or a call to one of these, so the stack holds
 * the ip and then the function's return address. The argument registers and
 * %rax are live; %r10, %r11 and the arithmetic flags are free. %gs is the CPU.
 */
#define CPU(offset) %gs:offset
#include <trace/shortcuts.inc>

	.macro	mask
	pushfq
	.cfi_adjust_cfa_offset 8
	cli
	.endm

	/* Masks, and frees the two registers that rdtsc writes. */
	.macro	begin
	mask
	mov	%rax, %r10
	mov	%rdx, %r11
	.endm

	/* \label names the unmasked instruction, for bs_leave_trampoline(). */
	.macro	resume label
	mov	%r10, %rax
	mov	%r11, %rdx
	.cfi_remember_state
	popfq
	.cfi_adjust_cfa_offset -8
LABEL(\label)
	ret
	.cfi_restore_state
	.endm

	.section .text..bs_trampolines, "ax"

FUNC(bs_function_trampoline)
	begin
	stamp	1f
	scribble BS_TAG_CALL
	finish_call 1f
	resume	bs_function_resume
1:	mov	$BS_HOOK_FUNCTION, %eax
	jmp	.Lenter_c
END(bs_function_trampoline)

/* The mark follows the thread and one instruction reads it: no need to mask. */
FUNC(bs_stack_trampoline)
	lea	16(%rsp), %r11		/* bs_regs.sp */
	cmp	%gs:BS_CPU_STACK_MARK, %r11
	jb	bs_stack_mask
	ret
LABEL(bs_stack_mask)
	begin
	mov	$BS_HOOK_STACK, %eax
	jmp	.Lenter_c
END(bs_stack_trampoline)

FUNC(bs_general_trampoline)
	begin
	mov	$BS_HOOK_GENERAL, %eax
.Lenter_c:
	enter_in_c bs_masked_enter, %r11
	resume	bs_general_resume
END(bs_general_trampoline)

FUNC(bs_graph_trampoline)
	begin
	stamp	.Lrefused
	scribble BS_TAG_ENTRY
	unless_deeper .Lgraph_c
	finish_entry bs_return_hook, .Lrefused
.Lgraph_done:
	resume	bs_graph_resume

.Lrefused:
	unless_deeper .Lgraph_c
	cmp	%gs:BS_CPU_SKIP_FROM, %rax
	jae	.Lgraph_done
	other_entry bs_return_hook, %r11, 0, .Lgraph_c
.Lgraph_c:
	mov	$BS_HOOK_GRAPH, %eax
	jmp	.Lenter_c
END(bs_graph_trampoline)

FUNC(bs_return_hook)
	.cfi_def_cfa_offset 0
	.cfi_undefined %rip
	mask
	save	%rax
	save	%rdx
	graph_exit %r11
.Lexit_done:
	.cfi_remember_state
	restore	%rdx
	restore	%rax
	popfq
	.cfi_adjust_cfa_offset -8
LABEL(bs_return)
	notrack jmp *%r11		/* a return address has no endbr64 */
	.cfi_restore_state

	other_exits %r11
	exit_in_c bs_masked_exit, %r11
	jmp	.Lexit_done
END(bs_return_hook)

	probe	bs_graph_probe, bs_graph_trampoline
	probe	bs_general_probe, bs_general_trampoline
