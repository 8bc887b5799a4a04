/* SPDX-License-Identifier: MIT */
/* -pg -mfentry makes a call before the prologue, just as a site does. */
#define CPU(offset) offset(%r11)
#include <trace/shortcuts.inc>

	.text
FUNC(__fentry__)
	mov	bs_port_buffer(%rip), %r11
	mov	%rsp, %r10
	sub	CPU(BS_STATE_STACK_LOW), %r10
	cmp	CPU(BS_STATE_STACK_SIZE), %r10
	jae	5f
	portable_entry 1
5:	ret
END(__fentry__)
