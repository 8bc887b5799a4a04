/* SPDX-License-Identifier: MIT */
/* The return that every portable way in needs. */
#include <trace/portable.inc>
#include <trace/hook/ready.inc>

	.text
	default_port_ready R_ARM_REL32, "movs r0, #1", "bx lr", -4

FUNC(bs_portable_return)
	.cfi_undefined lr
	save
	address	r4, bs_port_buffer
	ldr	r4, [r4]
	lock_and_stamp 2f
	graph_exit
	unlock
	restore_and_go_on

	other_exits
	unlock
2:	exit_in_c bs_portable_exit
	restore_and_go_on
END(bs_portable_return)
