/* SPDX-License-Identifier: MIT */
/*
 * A patch site is a five-byte nop or a call to one of these, so the stack holds
 * the ip and then the function's return address. The argument registers and
 * %rax are live; %r10, %r11 and the arithmetic flags are free. %gs is the CPU.
 *
 * Each call still meets its own ret, so the CPU's return predictor stays in step.
 */
#include <offsets.h>
#include <trace/arch.h>
#include <lib/linkage.h>

/* From %rsp, once the flags are pushed. The caller's %rsp is BS_SP_BIAS up. */
#define IP 8
#define RET 16

	.macro	save reg
	push	\reg
	.cfi_adjust_cfa_offset 8
	.endm

	.macro	restore reg
	pop	\reg
	.cfi_adjust_cfa_offset -8
	.endm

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

	/*
	 * Leaves the counter's low word in %eax.
	 *
	 * There is no fence. A ring only needs its own CPU's times in order, and
	 * successive rdtsc results on one CPU never decrease; a read that ran
	 * ahead of an interrupt is discarded and made again. The price is that a
	 * time may be early by the few instructions that were still in flight.
	 */
	.macro	stamp late
	rdtsc
	cmp	%gs:BS_CPU_DEADLINE, %eax
	sbb	%gs:BS_CPU_DEADLINE + 4, %edx
	jae	\late
	.endm

	/* Writes a record's first word and the ip at head, left in %rdx. */
	.macro	scribble tag
	mov	%gs:BS_CPU_HEAD, %rdx
	lea	\tag(, %rax, 1 << BS_TAG_BITS), %eax
	mov	%eax, (%rdx)
	mov	IP(%rsp), %eax
	mov	%eax, 4(%rdx)
	.endm

	.section .bs_trampolines, "ax"

FUNC(bs_function_trampoline)
	begin
	stamp	1f
	scribble BS_TAG_CALL
	cmp	%gs:BS_CPU_CALL_END, %rdx
	jae	1f
	mov	RET(%rsp), %eax
	mov	%eax, 8(%rdx)
	addq	$12, %gs:BS_CPU_HEAD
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

	/* struct bs_regs, and then %rax. */
	.set	C_FRAME, (BS_REGS_SIZE + 8 + 15) / 16 * 16 + 8

FUNC(bs_general_trampoline)
	begin
	mov	$BS_HOOK_GENERAL, %eax
.Lenter_c:
	sub	$C_FRAME, %rsp
	.cfi_adjust_cfa_offset C_FRAME
	mov	%rdi, BS_REGS_ARGS(%rsp)
	mov	%rsi, BS_REGS_ARGS + 8(%rsp)
	mov	%r11, BS_REGS_ARGS + 16(%rsp)
	mov	%rcx, BS_REGS_ARGS + 24(%rsp)
	mov	%r8, BS_REGS_ARGS + 32(%rsp)
	mov	%r9, BS_REGS_ARGS + 40(%rsp)
	mov	%r10, BS_REGS_SIZE(%rsp)
	mov	%eax, %esi
	mov	C_FRAME + IP(%rsp), %rax
	mov	%rax, BS_REGS_IP(%rsp)
	mov	C_FRAME + RET(%rsp), %rax
	mov	%rax, BS_REGS_RET(%rsp)
	lea	C_FRAME + BS_SP_BIAS(%rsp), %rax
	mov	%rax, BS_REGS_SP(%rsp)
	mov	%rbp, BS_REGS_FP(%rsp)
	mov	%rsp, %rdi
	call	bs_enter
	mov	BS_REGS_RET(%rsp), %rax
	mov	%rax, C_FRAME + RET(%rsp)
	mov	BS_REGS_ARGS(%rsp), %rdi
	mov	BS_REGS_ARGS + 8(%rsp), %rsi
	mov	BS_REGS_ARGS + 16(%rsp), %r11
	mov	BS_REGS_ARGS + 24(%rsp), %rcx
	mov	BS_REGS_ARGS + 32(%rsp), %r8
	mov	BS_REGS_ARGS + 40(%rsp), %r9
	mov	BS_REGS_SIZE(%rsp), %r10
	add	$C_FRAME, %rsp
	.cfi_adjust_cfa_offset -C_FRAME
	resume	bs_general_resume
END(bs_general_trampoline)

FUNC(bs_graph_trampoline)
	begin
	stamp	.Lrefused
	scribble BS_TAG_ENTRY
	mov	%gs:BS_CPU_TOP, %rax
	cmp	BS_FRAME_SP(%rax), %rsp
	jae	.Lgraph_c		/* not deeper: a tail call or a longjmp */
	add	%rax, %rdx
	cmp	%gs:BS_CPU_GRAPH_BOUND, %rdx
	jae	.Lrefused
	sub	%rax, %rdx
	mov	%rdx, BS_FRAME_SIZE + BS_FRAME_RECORD(%rax)
	mov	%rsp, BS_FRAME_SIZE + BS_FRAME_SP(%rax)
	mov	RET(%rsp), %rdx
	mov	%rdx, BS_FRAME_SIZE + BS_FRAME_RET(%rax)
	lea	bs_return_hook(%rip), %rdx
	mov	%rdx, RET(%rsp)
	addq	$8, %gs:BS_CPU_HEAD
	addq	$BS_FRAME_SIZE, %gs:BS_CPU_TOP
.Lgraph_done:
	resume	bs_graph_resume

.Lrefused:
	mov	%gs:BS_CPU_TOP, %rax
	cmp	BS_FRAME_SP(%rax), %rsp
	jae	.Lgraph_c
	cmp	%gs:BS_CPU_SKIP_FROM, %rax
	jae	.Lgraph_done
.Lgraph_c:
	mov	$BS_HOOK_GRAPH, %eax
	jmp	.Lenter_c
END(bs_graph_trampoline)

/*
 * %rax and %rdx hold the result. The function's return address is in top. The
 * three pushes leave %rsp where the entry had it. %rsi and %rdi are kept too,
 * as the caller of an ms_abi function expects.
 */
FUNC(bs_return_hook)
	.cfi_def_cfa_offset 0
	.cfi_undefined %rip
	mask
	save	%rax
	save	%rdx
	mov	%gs:BS_CPU_HEAD, %r10
	mov	%rax, 4(%r10)
	stamp	.Lexit_c
	mov	%gs:BS_CPU_TOP, %r11
	cmp	BS_FRAME_SP(%r11), %rsp
	jne	.Lexit_c
	mov	12(%rsp), %edx		/* the value's high word */
	inc	%edx
	cmp	$BS_TAG_EXIT, %edx
	ja	.Lwide
.Lcommit:
	lea	(%rdx, %rax, 1 << BS_TAG_BITS), %eax
	mov	%eax, (%r10)
	addq	$8, %gs:BS_CPU_HEAD
	subq	$BS_FRAME_SIZE, %gs:BS_CPU_TOP
	mov	BS_FRAME_RET(%r11), %r11
.Lexit_done:
	.cfi_remember_state
	restore	%rdx
	restore	%rax
	popfq
	.cfi_adjust_cfa_offset -8
LABEL(bs_return)
	notrack jmp *%r11		/* a return address has no endbr64 */
	.cfi_restore_state

.Lwide:
	mov	$BS_TAG_EXIT_WIDE, %edx
	addq	$4, %gs:BS_CPU_HEAD
	incl	%gs:BS_CPU_TALLY
	jmp	.Lcommit

.Lexit_c:
	save	%rdi
	save	%rsi
	save	%rsi			/* again, to align the stack */
	mov	32(%rsp), %rdi
	lea	24 + BS_SP_BIAS(%rsp), %rsi
	call	bs_exit
	mov	%rax, %r11
	restore	%rsi
	restore	%rsi
	restore	%rdi
	jmp	.Lexit_done
END(bs_return_hook)
