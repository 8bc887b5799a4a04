/* SPDX-License-Identifier: MIT */
/*
 * -pg -mfentry makes a call before the prologue, so the stack holds the ip and
 * then the function's return address. The arguments, %rax and %r10 are live.
 */
#include <lib/linkage.h>

	.macro	each op, step, registers:vararg
	.irp	register, \registers
	\op	%\register
	.cfi_adjust_cfa_offset \step
	.endr
	.endm

	.text
FUNC(__fentry__)
	each	push, 8, rax, rdi, rsi, rdx, rcx, r8, r9, r10
	mov	64(%rsp), %rdi
	lea	72(%rsp), %rsi
	lea	80(%rsp), %rdx
	mov	%rsi, %rcx
	call	bs_mcount
	each	pop, -8, r10, r9, r8, rcx, rdx, rsi, rdi, rax
	ret
END(__fentry__)

/* %rax and %rdx hold the result. An ms_abi function's caller keeps %rsi and %rdi. */
FUNC(bs_mcount_return)
	.cfi_def_cfa_offset 0
	.cfi_undefined %rip
	each	push, 8, rax, rdx, rsi, rdi
	mov	%rax, %rdi
	lea	32(%rsp), %rsi
	call	bs_mcount_exit
	mov	%rax, %r11
	each	pop, -8, rdi, rsi, rdx, rax
	notrack jmp *%r11		/* a return address has no endbr64 */
END(bs_mcount_return)
