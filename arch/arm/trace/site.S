/* SPDX-License-Identifier: MIT */
/* The portable trampoline for a site, which insns.h describes. */
#include <trace/portable.inc>

	.macro	fetch
	fetch_for_site
	.endm

	.section .text..bs_trampolines, "ax"
FUNC(bs_portable_trampoline)
	save_for_site
	ldr	r4, .Lbuffer
	ldr	r4, [r4]
	lock_and_stamp .Lenter_c
#if BS_HAS_HANDLER_MODE
	if_mode_changed 5f
	mov	FRAME, sp
#endif
	if_late	3f
	graph_entry 1f, 5f
	unlock
	ldr	lr, .Lhook
	restore_and_go_on

1:	unless_room_for_call 2f
	fetch
	function_call
	b	4f
2:	entry_with_arguments 3f
3:	other_entry 4f, 5f
4:	unlock
	ldr	lr, [sp, #SAVED_IP]
	restore_and_go_on
5:	unlock
.Lenter_c:
	enter_in_c bs_portable_enter
	restore_and_go_on
END(bs_portable_trampoline)

FUNC(bs_slow_trampoline)
	save_for_site
	b	.Lenter_c
END(bs_slow_trampoline)

	.balign	4
.Lbuffer:
	.long	bs_port_buffer
.Lhook:
	.long	bs_portable_return

	probe	bs_portable_probe, bl bs_portable_trampoline
	probe	bs_bare_probe, nop.w
