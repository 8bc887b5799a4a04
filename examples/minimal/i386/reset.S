/* SPDX-License-Identifier: MIT */
/* From the reset vector to protected mode, running from ROM. */
#define HERE(label) (0xfff00 + label - real_mode) /* see memory.ld */
#define CODE 0x08
#define DATA 0x10
#define SPARE 0x18
#define GDT_COPY 0x1000

	.section .real_mode, "ax"
	.code16
real_mode:
	/* In RAM, so that %gs has an entry which bs_use_cpu() could set. */
	mov	$HERE(gdt) - 0xf0000, %si
	mov	$GDT_COPY, %di
	mov	$gdt_pointer - gdt, %cx
	rep movsb %cs:(%si), %es:(%di)
	lgdtl	%cs:HERE(gdt_pointer) - 0xf0000
	mov	$0x11, %eax		/* ET and PE */
	mov	%eax, %cr0
	ljmpl	$CODE, $HERE(protected_mode)

	.code32
protected_mode:
	mov	$DATA, %eax
	mov	%eax, %ds
	mov	%eax, %es
	mov	%eax, %ss
	mov	$SPARE, %eax
	mov	%eax, %gs
	mov	$GDT_COPY, %esp		/* only a call can tell where the code is */
	jmp	reset

	.balign	8
gdt:	.quad	0, 0x00cf9b000000ffff, 0x00cf93000000ffff, 0x00cf93000000ffff
gdt_pointer:
	.word	gdt_pointer - gdt - 1
	.long	GDT_COPY

	.code16
	.org	0xf0
	ljmp	$0xf000, $HERE(real_mode) - 0xf0000
	.org	0x100

	.section .reset, "ax"
	.code32
	.globl	reset
reset:
	call	1f
1:	pop	%eax
	lea	stack_end - 1b(%eax), %esp
	xor	%ebp, %ebp
	call	start
