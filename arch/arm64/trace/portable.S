/* SPDX-License-Identifier: MIT */
/* The return that every portable way in needs. */
#include <trace/shortcuts.inc>

	.text
FUNC(bs_portable_return)
	.cfi_undefined x30
	find_cpu
	lock	2f
	graph_exit 1f
	unlock
	ret	x17

	wide_exit
1:	unlock
2:	exit_in_c bs_portable_exit
	ret	x17
END(bs_portable_return)
