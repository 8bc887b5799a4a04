/* SPDX-License-Identifier: MIT */
/* What every portable way in needs: the call to C, and the return. %r11 is the CPU. */
#define CPU(offset) offset(%r11)
#include <trace/shortcuts.inc>
#include <trace/hook/ready.inc>

	.text
	default_port_ready R_X86_64_PC32, "mov $1, %eax", ret

FUNC(bs_slow_trampoline)
	save	%rax
	enter_in_c bs_portable_enter, %rdx
	restore	%rax
	ret
END(bs_slow_trampoline)

FUNC(bs_portable_return)
	.cfi_def_cfa_offset 0
	.cfi_undefined %rip
	save	%rax
	save	%rax
	save	%rdx
	find_cpu
	lock_cpu 3f
	graph_exit %rcx
	mov	%r11, CPU(BS_CPU_LOCK)
1:	.cfi_remember_state
	restore	%rdx
	restore	%rax
	restore	%rax
	notrack jmp *%rcx		/* a return address has no endbr64 */
	.cfi_restore_state

	other_exits %rcx
	mov	%r11, CPU(BS_CPU_LOCK)
3:	exit_in_c bs_portable_exit, %rcx
	jmp	1b
END(bs_portable_return)
