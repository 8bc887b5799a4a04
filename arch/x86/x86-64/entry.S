/* SPDX-License-Identifier: MIT */
/* Traps and the switch between threads. */
#include <asm/cpu.h>
#include <initcalls/levels.h>
#include <lib/linkage.h>

	.text
	.balign	EXCEPTION_STUB_SIZE
FUNC(exception_stubs)
	.cfi_undefined %rip
	.set	vector, 0
	.rept	NR_EXCEPTIONS
	.balign	EXCEPTION_STUB_SIZE
	.ifeq	HAS_ERROR_CODE >> vector & 1
	push	$0
	.endif
	push	$vector
	jmp	trap_entry
	.set	vector, vector + 1
	.endr
END(exception_stubs)

/* Interrupts share one entry, since the local APIC knows which it sent. */
FUNC(interrupt_entry)
	.cfi_undefined %rip
	testb	$0, -STACK_PROBE(%rsp)	/* report_fault() knows this place */
	push	$0
	push	$NR_EXCEPTIONS
	jmp	trap_entry
END(interrupt_entry)

/* Completes a struct trap_frame, which the CPU began on a 16-byte boundary. */
FUNC(trap_entry)
	.cfi_undefined %rip
	.irp	reg, r15, r14, r13, r12, r11, r10, r9, r8, rbp, rdi, rsi, rdx, rcx, rbx, rax
	push	%\reg
	.endr
	cld
	mov	%rsp, %rdi
	call	handle_trap
	.irp	reg, rax, rbx, rcx, rdx, rsi, rdi, rbp, r8, r9, r10, r11, r12, r13, r14, r15
	pop	%\reg
	.endr
	add	$16, %rsp
	iretq
END(trap_entry)

FUNC(arch_trap)
	ud2
END(arch_trap)

FUNC(arch_switch)
	.irp	reg, rbp, rbx, r12, r13, r14, r15
	push	%\reg
	.cfi_adjust_cfa_offset 8
	.cfi_rel_offset %\reg, 0
	.endr
	mov	%rsp, (%rdi)
	mov	%rsi, %rsp
	.irp	reg, r15, r14, r13, r12, rbx, rbp
	pop	%\reg
	.cfi_adjust_cfa_offset -8
	.cfi_restore %\reg
	.endr
	ret
END(arch_switch)

FUNC(thread_entry)
	.cfi_undefined %rip
	call	thread_main
	ud2
END(thread_entry)
