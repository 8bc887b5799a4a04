/* SPDX-License-Identifier: MIT */
/* The return that every portable way in needs. */
#define CPU $t1
#include <trace/shortcuts.inc>
#include <trace/hook/ready.inc>

	.text
	default_port_ready R_LARCH_32_PCREL, "li.w $a0, 1", ret
	.org	bs_asks_port - ASKS_PORT - 4

/* A site's trampoline ends here: see bs_hooked_resume. */
FUNC(bs_portable_resume)
	jirl	$ra, $t0, 0
END(bs_portable_resume)

FUNC(bs_portable_return)
	.cfi_undefined 1
	global	ld.d, CPU, bs_port_buffer
	lock	2f
	graph_exit
	unlock
	ret

	other_exits
	unlock
2:	exit_in_c bs_portable_exit
	ret
END(bs_portable_return)
