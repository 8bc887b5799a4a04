/* SPDX-License-Identifier: MIT */
/* The return that every portable way in needs. */
#include <trace/shortcuts.inc>
#include <trace/hook/ready.inc>

	.text
	default_port_ready R_AARCH64_PREL32, "mov w0, #1", ret
	.org	bs_asks_port - ASKS_PORT

FUNC(bs_portable_return)
	.cfi_undefined x30
	find_cpu
	unless_free 2f
	mov	x17, sp
	lock	2f
	graph_exit
	unlock
	ret	x17

	other_exits
	unlock
2:	exit_in_c bs_portable_exit
	ret	x17
END(bs_portable_return)
