/* SPDX-License-Identifier: MIT */
/* The return that every portable way in needs. */
#define CPU t1
#include <trace/shortcuts.inc>

	.text
/* A site's trampoline ends here: see bs_hooked_resume. */
FUNC(bs_portable_resume)
	jalr	ra, t0
END(bs_portable_resume)

FUNC(bs_portable_return)
	.cfi_undefined ra
	ld	CPU, bs_port_buffer
	lock	2f
	graph_exit 1f
	unlock
	ret

	wide_exit
1:	unlock
2:	exit_in_c bs_portable_exit
	ret
END(bs_portable_return)
