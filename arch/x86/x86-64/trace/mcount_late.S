/* SPDX-License-Identifier: MIT */
/* Without -mfentry, -pg's call follows the prologue. GCC's arguments are still live. */
#include <trace/shortcuts.inc>

	.text
FUNC(mcount)
	.irp	reg, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
	save	%\reg
	.endr
	mov	9 * 8(%rsp), %rdi
	lea	8(%rbp), %rsi
	mov	%rbp, %rdx
	lea	10 * 8(%rsp), %rcx
	call	bs_mcount
	.irp	reg, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax
	restore	%\reg
	.endr
	ret
END(mcount)
