/* SPDX-License-Identifier: MIT */
/* What every portable way in needs: the call to C, and the return. */
#define CPU %r10
#include <trace/shortcuts.inc>

	.text
FUNC(bs_portable_slowly)
	enter_in_c bs_portable_enter
	bctr
END(bs_portable_slowly)

/* A site's trampoline ends here: see bs_hooked_resume. */
FUNC(bs_portable_resume)
	bctrl
END(bs_portable_resume)

FUNC(bs_portable_return)
	.cfi_undefined lr
	find_cpu
	lock	2f
	graph_exit 1f
	std	CPU, BS_CPU_LOCK(CPU)
	blr

	wide_exit
1:	std	CPU, BS_CPU_LOCK(CPU)
2:	exit_in_c bs_portable_exit
	blr
END(bs_portable_return)
