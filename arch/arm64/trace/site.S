/* SPDX-License-Identifier: MIT */
/* The portable trampoline for a site, which trampolines.S describes. */
#include <trace/shortcuts.inc>

	.section .text..bs_trampolines, "ax"
FUNC(bs_portable_trampoline)
	.cfi_register x30, x9
	if_port_is_asked x10, 5f
	find_cpu
	lock	5f
	mov	x17, sp
	stamp	2f
	graph_entry w30, 1f
	unlock
	mov	x17, x30
	mov	x30, x10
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
5:	enter_in_c bs_portable_enter
	ret	x17
END(bs_portable_trampoline)

	probe	bs_portable_probe, bl bs_portable_trampoline
	probe	bs_bare_probe, nop
