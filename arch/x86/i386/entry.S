/* SPDX-License-Identifier: MIT */
/* Traps and the switch between threads. */
#include <asm/cpu.h>
#include <initcalls/levels.h>
#include <lib/linkage.h>

	.text

/* A task begins here, with its vector in %eax and its CPU's tables in %edx. */
FUNC(exception_entry)
	.cfi_undefined %eip
	mov	%esp, %ecx
	and	$-16, %esp
	push	$0
	popf				/* the task is no longer a nested one */
	push	$0
	push	%ecx
	push	%edx
	push	%eax
	call	handle_fault
END(exception_entry)

/* Interrupts share one entry, since the local APIC knows which it sent. */
FUNC(interrupt_entry)
	.cfi_undefined %eip
	testb	$0, -STACK_PROBE(%esp)	/* report_fault() knows this place */
	pusha
	cld
	mov	%esp, %ebx
	push	%ebx
	and	$-16, %esp
	mov	%ebx, (%esp)
	call	handle_trap
	mov	%ebx, %esp
	popa
	iret
END(interrupt_entry)

FUNC(arch_trap)
	ud2
END(arch_trap)

FUNC(arch_switch)
	mov	4(%esp), %eax
	mov	8(%esp), %edx
	.irp	reg, ebp, ebx, esi, edi
	push	%\reg
	.cfi_adjust_cfa_offset 4
	.cfi_rel_offset %\reg, 0
	.endr
	mov	%esp, (%eax)
	mov	%edx, %esp
	.irp	reg, edi, esi, ebx, ebp
	pop	%\reg
	.cfi_adjust_cfa_offset -4
	.cfi_restore %\reg
	.endr
	ret
END(arch_switch)

FUNC(thread_entry)
	.cfi_undefined %eip
	call	thread_main
	ud2
END(thread_entry)
