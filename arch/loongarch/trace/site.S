/* SPDX-License-Identifier: MIT */
/* The portable trampoline for a site, which insn.h describes. */
#define CPU $t1
#include <trace/shortcuts.inc>

	.section .text..bs_trampolines, "ax"
FUNC(bs_portable_trampoline)
	global	ld.d, CPU, bs_port_buffer
	lock	5f
	unless_deeper $sp, 4f
	stamp	2f
	graph_entry $ra, $sp, 1f
	unlock
	b	bs_portable_resume

1:	unless_room_for_call 2f
	function_call $ra
	b	3f
2:	other_entry $ra, $sp, 3f, 4f
3:	unlock
	jr	$t0
4:	unlock
LABEL(bs_slow_trampoline)
5:	enter_in_c bs_portable_enter
	jr	$t0
END(bs_portable_trampoline)

	probe	bs_portable_probe, bs_portable_trampoline
	probe	bs_bare_probe
