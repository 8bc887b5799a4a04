/* SPDX-License-Identifier: MIT */
/* -pg -mfentry makes a call before the prologue, just as a site does. */
#define CPU(offset) offset(%esi)
#define PUSHED BS_ALL_REGISTERS
#include <trace/shortcuts.inc>

#define OPCODE_POP 0x58 /* and the register */

	.text
FUNC(__fentry__)
	begin_entry
	mov	IP, %eax
	cmpb	$OPCODE_POP, (%eax)
	jb	6f			/* as the usual push is */
	cmpb	$OPCODE_POP + 8, (%eax)
	jb	7f
6:	find_cpu bs_portable_slowly, .Ldone
	lock	bs_portable_slowly
	portable_entry 1, 0, bs_portable_slowly

	/* A nested function pushes its static chain around the call. */
7:	add	$4, %ebx
	jmp	bs_portable_slowly
END(__fentry__)
