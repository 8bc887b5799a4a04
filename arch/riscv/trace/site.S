/* SPDX-License-Identifier: MIT */
/* The portable trampoline for a site, which trampolines.h describes. */
#define CPU t1
#include <trace/shortcuts.inc>

	.section .text..bs_trampolines, "ax"
FUNC(bs_portable_trampoline)
	LOAD	CPU, bs_port_buffer
	lock	5f
	unless_deeper sp, 4f
	stamp	2f
	graph_entry ra, sp, 1f
	unlock
	tail	bs_portable_resume

1:	unless_room_for_call 2f
	function_call ra
	j	3f
2:	other_entry ra, sp, 3f, 4f
3:	unlock
	jr	t0
4:	unlock
LABEL(bs_slow_trampoline)
5:	enter_in_c bs_portable_enter
	jr	t0
END(bs_portable_trampoline)

	probe	bs_portable_probe, call t0, bs_portable_trampoline
FUNC(bs_bare_probe)
	auipc	t0, 0
	nop
	tail	bs_cost_probe
END(bs_bare_probe)
