/* SPDX-License-Identifier: MIT */
/* -pg -mfentry makes a call before the prologue, just as a site does. */
#define CPU(offset) offset(%r11)
#include <trace/shortcuts.inc>

#define POP_R10 0x5a41

	.text
FUNC(__fentry__)
	mov	(%rsp), %r11
	cmpw	$POP_R10, (%r11)
	je	7f
	cmpl	$0, bs_asks_port(%rip)
	jne	bs_slow_trampoline
	find_cpu
	mov	%rsp, %r10
	sub	CPU(BS_STATE_STACK_LOW), %r10
	cmp	CPU(BS_STATE_STACK_SIZE), %r10
	jae	5f
	portable_entry 1
5:	ret

	/* A nested function pushes its static chain around the call. C keeps %r10. */
7:	add	$2, %r11
	mov	8(%rsp), %r10
	mov	%r11, 8(%rsp)
	add	$8, %rsp
	jmp	bs_slow_trampoline
END(__fentry__)
