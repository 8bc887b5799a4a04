/* SPDX-License-Identifier: MIT */
/* From the reset vector straight to long mode, running from ROM. */
#define HERE(label) (0xfff00 + label - real_mode) /* see memory.ld */
#define TABLES 0x1000 /* three pages */
#define PRESENT_WRITABLE 0x03
#define LARGE_PAGE 0x80

	.section .real_mode, "ax"
	.code16
real_mode:
	/* Map the first GiB one to one. */
	xor	%eax, %eax
	mov	$TABLES, %di
	mov	$3 * 1024, %cx
	rep stosl
	movw	$TABLES + 0x1000 + PRESENT_WRITABLE, TABLES
	movw	$TABLES + 0x2000 + PRESENT_WRITABLE, TABLES + 0x1000
	mov	$TABLES + 0x2000, %di
	mov	$LARGE_PAGE + PRESENT_WRITABLE, %al
1:	mov	%eax, (%di)
	add	$2 << 20, %eax
	add	$8, %di
	cmp	$TABLES + 0x3000, %di
	jb	1b

	mov	$TABLES, %eax
	mov	%eax, %cr3
	mov	$0x20, %eax		/* PAE */
	mov	%eax, %cr4
	mov	$0xc0000080, %ecx	/* EFER */
	rdmsr
	or	$0x100, %ax		/* LME */
	wrmsr
	lgdtl	%cs:HERE(gdt_pointer) - 0xf0000
	mov	$0x80000011, %eax	/* PG, ET and PE */
	mov	%eax, %cr0
	ljmpl	$8, $HERE(long_mode)

	.code64
long_mode:
	jmp	reset

	.balign	8
gdt:	.quad	0, 0x00af9b000000ffff	/* 8 selects 64-bit code */
gdt_pointer:
	.word	gdt_pointer - gdt - 1
	.long	HERE(gdt)

	.code16
	.org	0xf0
	ljmp	$0xf000, $HERE(real_mode) - 0xf0000
	.org	0x100

	.section .reset, "ax"
	.code64
	.globl	reset
reset:
	lea	stack_end(%rip), %rsp
	xor	%ebp, %ebp
	call	start
