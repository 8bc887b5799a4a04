/* SPDX-License-Identifier: MIT */
/*
 * Takes the place of trace/hook/message2.c's shortcut, in which GCC copies every
 * argument twice. A library for -mregparm keeps that one.
 */
#ifndef BS_REGPARM
#define CPU(offset) %gs:offset
#include <trace/shortcuts.inc>

	.text
FUNC(bs_message2)
	mov	4(%esp), %eax
	cmpb	$0, BS_MESSAGE_SITE_PLAIN(%eax)
	je	bs_message2_slowly
	mask
	stamp	1f
	mov	CPU(BS_CPU_HEAD), %ecx
	mov	CPU(BS_CPU_EVENT_BOUND), %edx
	sub	%ecx, %edx
	sub	$4 * BS_SHORT_MESSAGE_RECORD_WORDS, %edx
	cmp	%edx, CPU(BS_CPU_TOP)
	jae	1f
	lea	BS_TAG_LONG(, %eax, 1 << BS_TAG_BITS), %eax
	mov	%eax, (%ecx)
	movl	$BS_SHORT_MESSAGE_HEADER, 4(%ecx)
	/* The arguments lie as the record has them. */
	.irp	at, 8, 12, 16, 20, 24
	mov	\at(%esp), %eax
	mov	%eax, \at(%ecx)
	.endr
	addl	$4 * BS_SHORT_MESSAGE_RECORD_WORDS, CPU(BS_CPU_HEAD)
	addl	$(1 << 16) + BS_SHORT_MESSAGE_RECORD_WORDS, CPU(BS_CPU_EXTRAS)
	.cfi_remember_state
	unmask
	ret
	.cfi_restore_state
1:	unmask
	jmp	bs_message2_slowly
END(bs_message2)
#endif
