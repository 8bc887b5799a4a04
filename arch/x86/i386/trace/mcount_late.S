/* SPDX-License-Identifier: MIT */
/*
 * Without -mfentry, -pg's call follows the prologue. If the cache has that, the
 * return address lies just above where %ebp points.
 */
#define CPU(offset) offset(%esi)
#define PUSHED BS_ALL_REGISTERS
#include <trace/shortcuts.inc>

	.text
FUNC(mcount)
	save_all
	lea	8(%ebp), %ebx
	find_cpu 7f, .Ldone
	lock	7f
	recorded IP, 1
	mov	CPU(BS_STATE_PROLOGUE_MASK), %edx
	and	%eax, %edx
	add	CPU(BS_STATE_PROLOGUES), %edx
	cmp	(%edx), %eax
	jne	.Lunlock
	mov	%eax, %ecx
	portable_entry 1, 1, 7f

7:	begin_c	4
	mov	%esi, %eax
	mov	%eax, (%esp)
	call	bs_late_hook
	end_c
	jmp	.Ldone
END(mcount)
