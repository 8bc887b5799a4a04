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

/* site.S has one of its own. */
	.section .text.bs_portable_return, "ax"
FUNC(bs_portable_return)
	portable_return
END(bs_portable_return)
	.weak	bs_portable_return
