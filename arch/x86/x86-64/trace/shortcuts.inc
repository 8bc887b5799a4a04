/* SPDX-License-Identifier: MIT */
/*
 * What the three kinds of trampoline share. The stack holds one word of theirs,
 * the ip, and the function's return address; %rax and %rdx are free.
 * CPU(offset) is the includer's way to reach a field.
 *
 * Each call still meets its own ret, so the CPU's return predictor stays in step.
 */
#include <lib/linkage.h>
#include <offsets.h>
#include <trace/arch.h>

#define IP 8
#define RET 16

	.macro	save reg
	push	\reg
	.cfi_adjust_cfa_offset 8
	.endm

	.macro	restore reg
	pop	\reg
	.cfi_adjust_cfa_offset -8
	.endm

	/*
	 * Leaves the counter's low word in %eax.
	 *
	 * There is no fence. A ring only needs its own CPU's times in order, and
	 * successive rdtsc results on one CPU never decrease; a read that ran
	 * ahead of an interrupt is discarded and made again. The price is that a
	 * time may be early by the few instructions that were still in flight.
	 */
	.macro	stamp late
	rdtsc
	cmp	CPU(BS_CPU_DEADLINE), %eax
	sbb	CPU(BS_CPU_DEADLINE + 4), %edx
	jae	\late
	.endm

	/* Loads \reg with an address on the stack, as a record holds it. */
	.macro	recorded offset, moves, reg=%eax
	.if	\moves
	lea	bs_portable_return(%rip), \reg
	neg	\reg
	add	CPU(BS_STATE_RECORDED_HOOK), \reg
	add	\offset(%rsp), \reg
	.else
	mov	\offset(%rsp), \reg
	.endif
	.endm

	/* Leaves the whole counter in %rdx. */
	.macro	read_counter
	rdtsc
	shl	$32, %rdx
	or	%rax, %rdx
	.endm

	/* Writes a record's first word and the ip at head, left in %rdx. */
	.macro	scribble tag, moves=0
	mov	CPU(BS_CPU_HEAD), %rdx
	lea	\tag(, %rax, 1 << BS_TAG_BITS), %eax
	mov	%eax, (%rdx)
	recorded IP, \moves
	mov	%eax, 4(%rdx)
	.endm

	.macro	finish_call full, moves=0
	cmp	CPU(BS_CPU_CALL_END), %rdx
	jae	\full
	recorded RET, \moves
	mov	%eax, 8(%rdx)
	addq	$12, CPU(BS_CPU_HEAD)
	.endm

	/* Leaves top in %rax. A call that is not deeper is a tail call or follows a longjmp. */
	.macro	unless_deeper label
	mov	CPU(BS_CPU_TOP), %rax
	cmp	BS_FRAME_SP(%rax), %rsp
	jae	\label
	.endm

	/* Fills the frame above %rax, but for its time; %edx is its record or its ip. */
	.macro	hook_return hook, detached
	mov	%edx, BS_FRAME_SIZE + BS_FRAME_RECORD(%rax)
	mov	%rsp, BS_FRAME_SIZE + BS_FRAME_SP(%rax)
	.if	\detached
	decq	BS_FRAME_SIZE + BS_FRAME_SP(%rax)
	.endif
	mov	RET(%rsp), %rdx
	mov	%rdx, BS_FRAME_SIZE + BS_FRAME_RET(%rax)
	lea	\hook(%rip), %rdx
	mov	%rdx, RET(%rsp)
	.endm

	.macro	finish_entry hook, refused
	add	%rax, %rdx
	cmp	CPU(BS_CPU_GRAPH_BOUND), %rdx
	jae	\refused
	sub	%rax, %rdx
	hook_return \hook, 0
	addq	$8, CPU(BS_CPU_HEAD)
.Lpush:
	addq	$BS_FRAME_SIZE, CPU(BS_CPU_TOP)
	.endm

	/* Under a threshold, or with arguments, whose third is in \rdx. %rax is top. */
	.macro	other_entry hook, rdx, moves, refused
	cmp	CPU(BS_CPU_TIMED_BOUND), %rax
	jae	6f
	read_counter
	mov	CPU(BS_CPU_TOP), %rax
	mov	%rdx, BS_FRAME_SIZE + BS_FRAME_TIME(%rax)
	recorded IP, \moves, %edx
	hook_return \hook, 1
	jmp	.Lpush

6:	add	CPU(BS_CPU_HEAD), %rax
	cmp	CPU(BS_CPU_ARGS_BOUND), %rax
	jae	\refused
	stamp	\refused
	scribble BS_TAG_LONG, \moves
	movl	$BS_ARGS_HEADER, 4(%rdx)
	mov	%eax, 8(%rdx)
	.set	at, 12
	.irp	reg, %rdi, %rsi, \rdx, %rcx, %r8, %r9
	mov	\reg, at(%rdx)
	.set	at, at + 8
	.endr
	mov	CPU(BS_CPU_TOP), %rax
	hook_return \hook, 0
	addq	$4 * BS_ARGS_RECORD_WORDS, CPU(BS_CPU_HEAD)
	addl	$1 << 16 | BS_ARGS_RECORD_WORDS, CPU(BS_CPU_EXTRAS)
	jmp	.Lpush
	.endm

	/* struct bs_regs, and two more words. */
	.set	C_FRAME, BS_REGS_SIZE + 16 + 8

	.macro	argument store, reg, offset
	.if	\store
	mov	\reg, \offset(%rsp)
	.else
	mov	\offset(%rsp), \reg
	.endif
	.endm

	.macro	arguments store, rdx
	argument \store, %rdi, BS_REGS_ARGS
	argument \store, %rsi, BS_REGS_ARGS+8
	argument \store, \rdx, BS_REGS_ARGS+16
	argument \store, %rcx, BS_REGS_ARGS+24
	argument \store, %r8, BS_REGS_ARGS+32
	argument \store, %r9, BS_REGS_ARGS+40
	argument \store, %r10, BS_REGS_SIZE
	.endm

	/* Calls \function(regs, %eax). \rdx holds the third argument. */
	.macro	enter_in_c function, rdx
	sub	$C_FRAME, %rsp
	.cfi_adjust_cfa_offset C_FRAME
	arguments 1, \rdx
	mov	%eax, %esi
	mov	C_FRAME + IP(%rsp), %rax
	mov	%rax, BS_REGS_IP(%rsp)
	mov	C_FRAME + RET(%rsp), %rax
	mov	%rax, BS_REGS_RET(%rsp)
	lea	C_FRAME + BS_SP_BIAS(%rsp), %rax
	mov	%rax, BS_REGS_SP(%rsp)
	mov	%rbp, BS_REGS_FP(%rsp)
	mov	%rsp, %rdi
	call	\function
	mov	BS_REGS_RET(%rsp), %rax
	mov	%rax, C_FRAME + RET(%rsp)
	mov	BS_REGS_IP(%rsp), %rax
	mov	%rax, C_FRAME + IP(%rsp)
	arguments 0, \rdx
	add	$C_FRAME, %rsp
	.cfi_adjust_cfa_offset -C_FRAME
	.endm

	/*
	 * For an exit, three pushes leave %rsp where the entry had it; the last
	 * two are the result, %rax and %rdx. The return address ends up in \to.
	 */
	.macro	graph_exit to
	mov	CPU(BS_CPU_HEAD), %r10
	mov	%rax, 4(%r10)
	stamp	.Ltimed
	mov	CPU(BS_CPU_TOP), \to
	cmp	BS_FRAME_SP(\to), %rsp
	jne	.Ltimed
	mov	12(%rsp), %edx		/* the value's high word */
	inc	%edx
	cmp	$BS_TAG_EXIT, %edx
	ja	.Lwide
.Lcommit:
	lea	(%rdx, %rax, 1 << BS_TAG_BITS), %eax
	mov	%eax, (%r10)
	addq	$8, CPU(BS_CPU_HEAD)
.Lpop:
	subq	$BS_FRAME_SIZE, CPU(BS_CPU_TOP)
	mov	BS_FRAME_RET(\to), \to
	.endm

	/* The exits that graph_exit leaves. Those for C fall out of its end. */
	.macro	other_exits to
.Lwide:
	mov	$BS_TAG_EXIT_WIDE, %edx
	addq	$4, CPU(BS_CPU_HEAD)
	incl	CPU(BS_CPU_EXTRAS)
	jmp	.Lcommit
.Ltimed:
	mov	CPU(BS_CPU_TOP), \to
	lea	-1(%rsp), %rax
	cmp	BS_FRAME_SP(\to), %rax
	jne	6f
	read_counter
	sub	BS_FRAME_TIME(\to), %rdx
	cmp	CPU(BS_CPU_THRESHOLD), %rdx
	jb	.Lpop
6:
	.endm

	/* %rsi and %rdi are kept, as the caller of an ms_abi function expects. */
	.macro	exit_in_c function, to
	save	%rdi
	save	%rsi
	save	%rsi			/* again, to align the stack */
	mov	32(%rsp), %rdi
	lea	24 + BS_SP_BIAS(%rsp), %rsi
	call	\function
	mov	%rax, \to
	restore	%rsi
	restore	%rsi
	restore	%rdi
	.endm

	.macro	probe name, trampoline
FUNC(\name)
	endbr64
	call	\trampoline
	jmp	bs_cost_probe
END(\name)
	.endm

	.macro	find_cpu
	mov	bs_port_buffer(%rip), %r11
	.endm

	/* Only the first CPU gets as far as the bts, so that needs no lock prefix. */
	.macro	lock_cpu closed
	cmp	CPU(BS_CPU_LOCK), %r11
	jne	\closed
	btsq	$BS_LOCK_BIT, CPU(BS_CPU_LOCK)
	jc	\closed
	.endm

	/* A whole portable entry, once %r11 is the CPU. */
	.macro	portable_entry moves
	lock_cpu bs_slow_trampoline
	save	%rax
	mov	%rdx, %r10
	stamp	3f
	scribble BS_TAG_ENTRY, \moves
	unless_deeper 4f
	finish_entry bs_portable_return, 2f
1:	mov	%r11, CPU(BS_CPU_LOCK)
	mov	%r10, %rdx
	.cfi_remember_state
	restore	%rax
	ret
	.cfi_restore_state
2:	sub	%rax, %rdx
	addl	$BS_TAG_CALL - BS_TAG_ENTRY, (%rdx)
	finish_call 3f, \moves
	jmp	1b
3:	unless_deeper 4f
	cmp	CPU(BS_CPU_SKIP_FROM), %rax
	jae	1b
	other_entry bs_portable_return, %r10, \moves, 4f
4:	mov	%r11, CPU(BS_CPU_LOCK)
	mov	%r10, %rdx
	restore	%rax
	jmp	bs_slow_trampoline
	.endm
