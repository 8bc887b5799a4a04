/* SPDX-License-Identifier: MIT */
/*
 * What the three kinds of trampoline share. Any register may hold an argument or be
 * the caller's, so each begins with pusha. The includer defines CPU(offset), its way
 * to reach a field, and PUSHED, the bytes that it has on the stack.
 *
 * On entry, %ebx is the sp that the call would return with if it popped nothing.
 * %edi is head, and %ecx top. With \moves, %ebp is bs_portable_return.
 */
#include <lib/linkage.h>
#include <offsets.h>
#include <trace/arch.h>
#include <trace/trampolines.h>

#define SAVED_EBP 8
#define SAVED_EDX 20
#define SAVED_ECX 24
#define SAVED_EAX 28
#define IP PUSHED(%esp)
#define RET -4(%ebx)

	.macro	mask
	pushf
	.cfi_adjust_cfa_offset 4
	cli
	.endm

	.macro	unmask
	popf
	.cfi_adjust_cfa_offset -4
	.endm

	.macro	save_all
	pusha
	.cfi_adjust_cfa_offset BS_ALL_REGISTERS
	.cfi_rel_offset %edi, 0
	.cfi_rel_offset %esi, 4
	.cfi_rel_offset %ebp, SAVED_EBP
	.cfi_rel_offset %ebx, 16
	.endm

	.macro	restore_all
	popa
	.cfi_adjust_cfa_offset -BS_ALL_REGISTERS
	.irp	reg, edi, esi, ebp, ebx
	.cfi_restore %\reg
	.endr
	.endm

	/* For a call that comes before the function's prologue. */
	.macro	begin_entry
	save_all
	lea	PUSHED + 8(%esp), %ebx
	.endm

	/* Loads \reg with the address of .Lhere. CPUs know that this call has no ret. */
	.macro	find_code reg
	call	.Lhere
.Lhere:
	.cfi_adjust_cfa_offset 4
	pop	\reg
	.cfi_adjust_cfa_offset -4
	.endm

	/* Leaves the counter's low word in %eax. x86-64's says why there is no fence. */
	.macro	stamp late
	rdtsc
	cmp	CPU(BS_CPU_DEADLINE), %eax
	sbb	CPU(BS_CPU_DEADLINE + 4), %edx
	jae	\late
	.endm

	/* Loads %eax with an address, as a record holds it. */
	.macro	recorded address, moves
	mov	\address, %eax
	.if	\moves
	sub	%ebp, %eax
	add	CPU(BS_STATE_RECORDED_HOOK), %eax
	.endif
	.endm

	/* Writes a record's first word and the ip at head. If \late, %ecx has that ip. */
	.macro	scribble tag, moves=0, late=0
	mov	CPU(BS_CPU_HEAD), %edi
	lea	\tag(, %eax, 1 << BS_TAG_BITS), %eax
	mov	%eax, (%edi)
	.if	\late
	mov	%ecx, 4(%edi)
	.else
	recorded IP, \moves
	mov	%eax, 4(%edi)
	.endif
	.endm

	.macro	finish_call full, moves=0
	cmp	CPU(BS_CPU_CALL_END), %edi
	jae	\full
	recorded RET, \moves
	mov	%eax, 8(%edi)
	addl	$12, CPU(BS_CPU_HEAD)
	.endm

	/* A call that is not deeper is a tail call or follows a longjmp. */
	.macro	unless_deeper label
	mov	CPU(BS_CPU_TOP), %ecx
	cmp	BS_FRAME_SP(%ecx), %ebx
	jae	\label
	.endm

	/*
	 * Fills the frame above top, but for its time, and has the call return to its
	 * stub in \hook. What moves is -pg's, which takes any result for a pair.
	 */
	.macro	hook_return hook, moves, record, detached=0
	mov	\record, BS_FRAME_SIZE + BS_FRAME_RECORD(%ecx)
	.if	\moves || \detached
	lea	-\moves * BS_FRAME_PAIR - \detached(%ebx), %eax
	mov	%eax, BS_FRAME_SIZE + BS_FRAME_SP(%ecx)
	.else
	mov	%ebx, BS_FRAME_SIZE + BS_FRAME_SP(%ecx)
	.endif
	mov	RET, %eax
	mov	%eax, BS_FRAME_SIZE + BS_FRAME_RET(%ecx)
	mov	%ebx, %eax
	and	$BS_POP_MASK, %eax
	.if	\moves
	add	%ebp, %eax
	.else
	add	$\hook, %eax
	.endif
	mov	%eax, RET
	.endm

	/* The sum may wrap, but is never far from the bound. */
	.macro	finish_entry hook, moves, refused
	lea	(%ecx, %edi), %eax
	cmp	CPU(BS_CPU_GRAPH_BOUND), %eax
	jns	\refused
	hook_return \hook, \moves, %edi
	addl	$8, CPU(BS_CPU_HEAD)
.Lpush:
	addl	$BS_FRAME_SIZE, CPU(BS_CPU_TOP)
	.endm

	/* Fills the next slot for an argument. %edx is 0. */
	.macro	argument from
	mov	\from, %eax
	mov	%eax, at(%edi)
	mov	%edx, at + 4(%edi)
	.set	at, at + 8
	.endm

	/* Makes a scribbled entry one with arguments. After a prologue, registers are unknown. */
	.macro	args_entry hook, moves, late, refused
	lea	(%ecx, %edi), %eax
	cmp	CPU(BS_CPU_ARGS_BOUND), %eax
	jae	\refused
	/* The stack may end with the page that has the return address. */
	lea	-4(%ebx), %eax
	and	$BS_PAGE_SIZE - 1, %eax
	cmp	$BS_PAGE_SIZE - 4 * BS_STACK_ARGS, %eax
	jae	\refused
	orl	$BS_TAG_LONG, (%edi)
	mov	4(%edi), %eax
	movl	$BS_ARGS_HEADER + (\late << 8), 4(%edi)
	mov	%eax, 8(%edi)
	xor	%edx, %edx
	.set	at, 12
	.irp	saved, SAVED_EAX, SAVED_EDX, SAVED_ECX
	.if	\late
	mov	%edx, at(%edi)
	mov	%edx, at + 4(%edi)
	.set	at, at + 8
	.else
	argument \saved(%esp)
	.endif
	.endr
	.set	word, 0
	.rept	BS_STACK_ARGS
	argument 4*word(%ebx)
	.set	word, word + 1
	.endr
	.if	\late
	movl	$(1 << BS_NR_ARGS) - 1, at(%edi)
	.endif
	hook_return \hook, \moves, %edi
	addl	$4 * (BS_ARGS_RECORD_WORDS + \late), CPU(BS_CPU_HEAD)
	addl	$(1 << 16) + BS_ARGS_RECORD_WORDS + \late, CPU(BS_CPU_EXTRAS)
	jmp	.Lpush
	.endm

	/* For an entry that gets no record: it is ignored, timed, or left to C. */
	.macro	other_entry hook, moves, ignored, refused
	unless_deeper \refused
	cmp	CPU(BS_CPU_SKIP_FROM), %ecx
	jae	\ignored
	cmp	CPU(BS_CPU_TIMED_BOUND), %ecx
	jae	\refused
	rdtsc
	mov	%eax, BS_FRAME_SIZE + BS_FRAME_TIME(%ecx)
	mov	%edx, BS_FRAME_SIZE + BS_FRAME_TIME + 4(%ecx)
	recorded IP, \moves
	hook_return \hook, \moves, %eax, 1
	jmp	.Lpush
	.endm

	/*
	 * Between these, %esi is the sp from before, and the stack is aligned for C.
	 * C gets its arguments both on the stack and in registers, so that the library
	 * can be built with any -mregparm.
	 */
	.macro	begin_c bytes
	mov	%esp, %esi
	.cfi_def_cfa_register %esi
	sub	$\bytes, %esp
	and	$-16, %esp
	.endm

	.macro	end_c
	mov	%esi, %esp
	.cfi_def_cfa_register %esp
	.endm

	.macro	set_reg field, from
	mov	\from, %eax
	mov	%eax, 8 + \field(%esp)
	.endm

	/* Calls \function(regs, %edx). */
	.macro	enter_in_c function
	begin_c	8+BS_REGS_SIZE
	set_reg	BS_REGS_ARGS, SAVED_EAX(%esi)
	set_reg	BS_REGS_ARGS+4, SAVED_EDX(%esi)
	set_reg	BS_REGS_ARGS+8, SAVED_ECX(%esi)
	set_reg	BS_REGS_FP, SAVED_EBP(%esi)
	set_reg	BS_REGS_IP, PUSHED(%esi)
	set_reg	BS_REGS_RET, RET
	mov	%ebx, 8 + BS_REGS_SP(%esp)
	lea	8(%esp), %eax
	mov	%eax, (%esp)
	mov	%edx, 4(%esp)
	call	\function
	mov	8 + BS_REGS_RET(%esp), %eax
	mov	%eax, RET
	mov	8 + BS_REGS_IP(%esp), %eax
	mov	%eax, PUSHED(%esi)
	end_c
	.endm

	/*
	 * A function may pop arguments as it returns, and then sp does not tell which
	 * call that is. So a hook begins with a stub for each value of sp's low bits,
	 * and a call returns to its own. %ecx is never a result.
	 */
	.macro	return_stubs
	.cfi_def_cfa_offset 0
	.cfi_undefined %eip
	.set	offset, 0
	.rept	BS_POP_MASK / 4 + 1
	mov	$BS_STUB_VALUE(offset, PUSHED), %cl
	.byte	0xeb, BS_POP_MASK - offset	/* jmp, of two bytes */
	.set	offset, offset + 4
	.endr
	.endm

	/* Leaves in %ecx the sp that the call has without its popping. */
	.macro	begin_exit
	save_all
	sub	%esp, %ecx
	or	$~(BS_POP_MASK | 3), %ecx	/* less 1, less the bytes popped */
	lea	PUSHED + 1(%esp, %ecx), %ecx
	.endm

	/* %ebx is top. The return address ends up in %eax. */
	.macro	graph_exit
	mov	CPU(BS_CPU_TOP), %ebx
	mov	CPU(BS_CPU_HEAD), %edi
	mov	%eax, 4(%edi)
	stamp	.Ltimed
	cmp	BS_FRAME_SP(%ebx), %ecx
	jne	.Lpair
	lea	BS_TAG_EXIT(, %eax, 1 << BS_TAG_BITS), %eax
.Lcommit:
	mov	%eax, (%edi)
	addl	$8, CPU(BS_CPU_HEAD)
.Lpop:
	subl	$BS_FRAME_SIZE, CPU(BS_CPU_TOP)
	mov	BS_FRAME_RET(%ebx), %eax
	.endm

	/* The exits that graph_exit leaves. Those for C fall out of its end. */
	.macro	other_exits
.Lpair:
	lea	-BS_FRAME_PAIR(%ecx), %edx
	cmp	BS_FRAME_SP(%ebx), %edx
	jne	.Ltimed
	mov	SAVED_EDX(%esp), %edx
	mov	%edx, 8(%edi)
	inc	%edx
	cmp	$BS_TAG_EXIT, %edx
	ja	5f
	lea	(%edx, %eax, 1 << BS_TAG_BITS), %eax
	jmp	.Lcommit
5:	lea	BS_TAG_EXIT_WIDE(, %eax, 1 << BS_TAG_BITS), %eax
	mov	%eax, (%edi)
	addl	$12, CPU(BS_CPU_HEAD)
	incl	CPU(BS_CPU_EXTRAS)
	jmp	.Lpop
.Ltimed:
	lea	-1(%ecx), %eax
	sub	BS_FRAME_SP(%ebx), %eax
	test	$~BS_FRAME_PAIR, %eax
	jnz	6f
	rdtsc
	sub	BS_FRAME_TIME(%ebx), %eax
	sbb	BS_FRAME_TIME + 4(%ebx), %edx
	cmp	CPU(BS_CPU_THRESHOLD), %eax
	sbb	CPU(BS_CPU_THRESHOLD + 4), %edx
	jb	.Lpop
6:
	.endm

	.macro	exit_in_c function
	mov	SAVED_EAX(%esp), %eax
	mov	SAVED_EDX(%esp), %edx
	begin_c	16
	mov	%eax, (%esp)
	mov	%edx, 4(%esp)
	mov	%ecx, 8(%esp)
	call	\function
	end_c
	.endm

	/* Gives back every register but %ecx, which gets the return address. */
	.macro	end_exit
	mov	%eax, SAVED_ECX(%esp)
	restore_all
	.endm

	.macro	probe name, trampoline
FUNC(\name)
	endbr32
	call	\trampoline
	jmp	bs_cost_probe
END(\name)
	.endm

	/* %esi is the CPU. Only the first gets as far as the bts, so that needs no lock prefix. */
	.macro	lock busy
	cmp	CPU(BS_CPU_LOCK), %esi
	jne	\busy
	btsl	$BS_LOCK_BIT, CPU(BS_CPU_LOCK)
	jc	\busy
	.endm

	.macro	unlock
	mov	%esi, CPU(BS_CPU_LOCK)
	.endm

	/* For -pg. */
	.macro	find_cpu slowly, untraced
	find_code %ebp
	cmpl	$0, bs_asks_port - .Lhere(%ebp)
	jne	\slowly
	mov	bs_port_buffer - .Lhere(%ebp), %esi
	lea	bs_portable_return - .Lhere(%ebp), %ebp
	lea	PUSHED + 4(%esp), %eax
	sub	CPU(BS_STATE_STACK_LOW), %eax
	cmp	CPU(BS_STATE_STACK_SIZE), %eax
	jae	\untraced
	.endm

	/* The rest of a portable entry, once the CPU is locked. It ends at \slowly. */
	.macro	portable_entry moves, late, slowly
	stamp	3f
	scribble BS_TAG_ENTRY, \moves, \late
	unless_deeper .Lunlock
	finish_entry bs_portable_return, \moves, 2f
1:	unlock
.Ldone:
	.cfi_remember_state
	restore_all
	ret
	.cfi_restore_state
2:	addl	$BS_TAG_CALL - BS_TAG_ENTRY, (%edi)
	finish_call 4f, \moves
	jmp	1b
4:	args_entry bs_portable_return, \moves, \late, 3f
3:	other_entry bs_portable_return, \moves, 1b, .Lunlock
.Lunlock:
	unlock
	jmp	\slowly
	.endm
