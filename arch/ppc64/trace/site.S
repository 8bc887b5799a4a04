/* SPDX-License-Identifier: MIT */
/* The portable trampoline for a site, whose stub leaves the ip in r11. */
#define CPU %r10
#include <trace/shortcuts.inc>

	.section .text..bs_trampolines, "ax"
FUNC(bs_slow_trampoline)
	mtctr	%r11
	b	bs_portable_slowly
END(bs_slow_trampoline)

FUNC(bs_portable_trampoline)
	mtctr	%r11
	std	CPU, SPILL(%r1)
	find_cpu
	lock	.Lclosed
	portable_entry
	bctrl			/* see bs_hooked_resume */
END(bs_portable_trampoline)

FUNC(bs_portable_return)
	portable_return
END(bs_portable_return)

FUNC(bs_portable_refused)
	portable_others "mflr %r0"
END(bs_portable_refused)

	probe	bs_portable_probe, bs_portable_trampoline

	begin_probe bs_bare_probe
	nop
	b	bs_cost_probe
	nop
	end_probe bs_bare_probe
