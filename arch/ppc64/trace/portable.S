/* SPDX-License-Identifier: MIT */
/* What every portable way in needs: the call to C, and the return. */
#define CPU %r10
#include <trace/shortcuts.inc>
#include <trace/hook/ready.inc>

	.text
	default_port_ready R_PPC64_REL32, "li %r3, 1", blr

FUNC(bs_portable_slowly)
	enter_in_c bs_portable_enter
	ld	%r11, CHAIN(%r1)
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
	graph_exit
	std	CPU, BS_CPU_LOCK(CPU)
	blr

	other_exits
	std	CPU, BS_CPU_LOCK(CPU)
2:	exit_in_c bs_portable_exit
	blr
END(bs_portable_return)
