/* SPDX-License-Identifier: MIT */
/* The portable trampoline for a site, which trampolines.S describes. */
#include <trace/shortcuts.inc>

	.section .text..bs_trampolines, "ax"
FUNC(bs_portable_trampoline)
	.cfi_register x30, x9
	find_cpu
	unless_free 5f
	mov	x17, sp
	lock	5f
	stamp	2f
	graph_entry w30, 1f
	unlock
	mov	x17, x30
	adrp	x30, bs_portable_return
	add	x30, x30, #:lo12:bs_portable_return
	ret	x17

1:	unless_function_call 2f
	function_call w30, w9
	b	3f
2:	other_entry w30, 3f, 4f
3:	unlock
	mov	x17, x30
	mov	x30, x9
	ret	x17
4:	unlock
LABEL(bs_slow_trampoline)
5:	enter_in_c bs_portable_enter
	ret	x17
END(bs_portable_trampoline)

	probe	bs_portable_probe, bl bs_portable_trampoline
	probe	bs_bare_probe, nop
