/* SPDX-License-Identifier: MIT */
/* The portable trampoline for a site. Code with sites has absolute addresses. */
#define CPU(offset) offset(%esi)
#define PUSHED BS_ALL_REGISTERS
#include <trace/shortcuts.inc>

	.section .text..bs_trampolines, "ax"
FUNC(bs_portable_trampoline)
	begin_entry
	mov	bs_port_buffer, %esi
	lock	bs_portable_slowly
	portable_entry 0, 0, bs_portable_slowly
END(bs_portable_trampoline)

	probe	bs_portable_probe, bs_portable_trampoline

FUNC(bs_bare_probe)
	endbr32
	nopl	0(%eax, %eax)
	jmp	bs_cost_probe
END(bs_bare_probe)
