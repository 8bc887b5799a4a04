/* SPDX-License-Identifier: MIT */
/* From the loader's protected mode, or a start-up IPI's real mode, to C. */
#include <asm/cpu.h>
#include <offsets.h>
#include <lib/linkage.h>

#define CR0_PE 0x1
/* PG, WP, NE, ET, EM and PE: caches are on, and floating point traps. */
#define CR0_VALUE 0x80010035
#define CR4_PAE 0x20
#define MSR_EFER 0xc0000080
#define EFER_LME 0x100

#define XEN_ELFNOTE_PHYS32_ENTRY 18
#define DWARF_RIP 16 /* 32-bit code cannot name it */

	/* This is what makes the image one that a PVH loader takes. */
	.section .note.Xen, "a", %note
	.balign	4
	.long	4, 8, XEN_ELFNOTE_PHYS32_ENTRY
	.asciz	"Xen"
	.quad	_start

	/* Sets \count entries of \table, each \step beyond the last. */
	.macro	fill table, count, first, step
	mov	$\table, %edi
	mov	$\first, %eax
1:	mov	%eax, (%edi)
	add	$\step, %eax
	add	$8, %edi
	cmp	$\table + \count * 8, %edi
	jb	1b
	.endm

	.section .head.text, "ax"
	.code32

/* %ebx is the start_info. There is no stack. */
FUNC(_start)
	.cfi_undefined DWARF_RIP
	cli
	cld
	mov	$bss_start, %edi
	mov	$bss_end, %ecx
	sub	%edi, %ecx
	shr	$2, %ecx
	xor	%eax, %eax
	rep stosl

	/* The first 4 GiB, all cached until paging_init() knows what is RAM. */
	fill	small_pages, NR_ENTRIES, PAGE_WRITABLE, 4096
	fill	large_pages, (NR_DIRECTORIES * NR_ENTRIES), \
		(PAGE_WRITABLE | PAGE_LARGE), LARGE_PAGE_SIZE
	fill	huge_pages, NR_DIRECTORIES, (large_pages + PAGE_TABLE), 4096
	movl	$small_pages + PAGE_TABLE, large_pages
	movl	$huge_pages + PAGE_TABLE, top_table

	lgdt	gdt_pointer
	mov	$boot_start, %esi
	jmp	enter_long_mode
END(_start)

FUNC(secondary_start32)
	.cfi_undefined DWARF_RIP
	mov	$secondary_start, %esi
	jmp	enter_long_mode
END(secondary_start32)

/* Goes on at %esi, and keeps %ebx. Only %cs need be usable. */
FUNC(enter_long_mode)
	.cfi_undefined DWARF_RIP
	mov	$SELECTOR_DATA, %eax
	.irp	segment, ds, es, fs, gs, ss
	mov	%eax, %\segment
	.endr
	mov	$CR4_PAE, %eax
	mov	%eax, %cr4
	mov	$top_table, %eax
	mov	%eax, %cr3
	mov	$MSR_EFER, %ecx
	rdmsr
	or	$EFER_LME, %eax
	wrmsr
	mov	$CR0_VALUE, %eax
	mov	%eax, %cr0
	ljmp	$SELECTOR_CODE64, $1f

	.code64
	/* The switch leaves the upper halves of the registers undefined. */
1:	mov	%esi, %esi
	xor	%ebp, %ebp
	jmp	*%rsi
END(enter_long_mode)

FUNC(boot_start)
	.cfi_undefined DWARF_RIP
	mov	$boot_stack_end, %esp
	call	trap_init
	mov	%ebx, %edi
	call	boot_entry
	ud2
END(boot_start)

/* Takes its struct cpu out of starting_cpus[], which tells that it runs. */
FUNC(secondary_start)
	.cfi_undefined DWARF_RIP
	mov	$1, %eax
	cpuid
	shr	$24, %ebx		/* the APIC ID */
	xor	%eax, %eax
	xchg	%rax, starting_cpus(, %rbx, 8)
	mov	%rax, %rbx
	mov	CPU_STACK_END(%rbx), %rsp
	mov	%rbx, %rdi
	call	secondary_entry
	ud2
END(secondary_start)

	.section .rodata
	.code16

/* Runs from a copy below 1 MiB, at offset 0 of %cs. */
LABEL(real_mode_start)
	lgdtl	%cs:gdt_pointer - real_mode_start
	mov	%cr0, %eax
	or	$CR0_PE, %al
	mov	%eax, %cr0
	ljmpl	$SELECTOR_CODE32, $secondary_start32
gdt_pointer:
	.word	gdt_end - gdt - 1
	.long	gdt
LABEL(real_mode_end)

	.data
	.balign	8
LABEL(gdt)
	.quad	0
	.quad	0x00cf9b000000ffff	/* SELECTOR_CODE32 */
	.quad	0x00af9b000000ffff	/* SELECTOR_CODE64 */
	.quad	0x00cf93000000ffff	/* SELECTOR_DATA */
	.quad	0, 0			/* SELECTOR_TSS, by arch_init_cpu() */
gdt_end:

	.bss
	.balign	4096
top_table:
	.space	NR_ENTRIES * 8
LABEL(huge_pages)
	.space	NR_ENTRIES * 8
LABEL(large_pages)
	.space	NR_DIRECTORIES * NR_ENTRIES * 8
LABEL(small_pages)
	.space	NR_ENTRIES * 8
