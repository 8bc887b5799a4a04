/* SPDX-License-Identifier: MIT */
/* The portable trampoline for a site, which trampolines.S describes. */
#define CPU(offset) offset(%r11)
#include <trace/shortcuts.inc>

	.section .text..bs_trampolines, "ax"
FUNC(bs_portable_trampoline)
	find_cpu
	portable_entry 0
END(bs_portable_trampoline)

	probe	bs_portable_probe, bs_portable_trampoline

FUNC(bs_bare_probe)
	endbr64
	nopl	0(%rax, %rax)
	jmp	bs_cost_probe
END(bs_bare_probe)
