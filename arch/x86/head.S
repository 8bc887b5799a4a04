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

#ifdef __x86_64__
#define DWARF_PC 16 /* 32-bit code cannot name it */
#define TOP_TABLE top_table
#define PAGE_DIRECTORY PAGE_TABLE
#else
#define DWARF_PC 8
#define TOP_TABLE huge_pages
#define PAGE_DIRECTORY 0x1 /* present: here the other bits are reserved */
#endif

	/* This is what makes the image one that a PVH loader takes. */
	.section .note.Xen, "a", %note
	.balign	4
	.long	4, 8, XEN_ELFNOTE_PHYS32_ENTRY
	.asciz	"Xen"
	.long	_start, 0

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
	.cfi_undefined DWARF_PC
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
	fill	huge_pages, NR_DIRECTORIES, (large_pages + PAGE_DIRECTORY), 4096
	movl	$small_pages + PAGE_TABLE, large_pages
#ifdef __x86_64__
	movl	$huge_pages + PAGE_TABLE, top_table
#endif

	lgdt	gdt_pointer
	mov	$boot_start, %esi
	jmp	start_paging
END(_start)

FUNC(secondary_start32)
	.cfi_undefined DWARF_PC
	mov	$secondary_start, %esi
	jmp	start_paging
END(secondary_start32)

/* Goes on at %esi, and keeps %ebx. Only %cs need be usable. */
FUNC(start_paging)
	.cfi_undefined DWARF_PC
	mov	$SELECTOR_DATA, %eax
	.irp	segment, ds, es, fs, gs, ss
	mov	%eax, %\segment
	.endr
	mov	$CR4_PAE, %eax
	mov	%eax, %cr4
	mov	$TOP_TABLE, %eax
	mov	%eax, %cr3
#ifdef __x86_64__
	mov	$MSR_EFER, %ecx
	rdmsr
	or	$EFER_LME, %eax
	wrmsr
#endif
	mov	$CR0_VALUE, %eax
	mov	%eax, %cr0
#ifdef __x86_64__
	ljmp	$SELECTOR_CODE64, $1f

	.code64
	/* The switch leaves the upper halves of the registers undefined. */
1:	mov	%esi, %esi
	xor	%ebp, %ebp
	jmp	*%rsi
#else
	ljmp	$SELECTOR_CODE32, $1f
1:	mov	$SELECTOR_THIS_CPU, %eax
	mov	%eax, %gs
	xor	%ebp, %ebp
	jmp	*%esi
#endif
END(start_paging)

	/* Calls \function(%ebx), with sp aligned. */
	.macro	enter_c function
#ifdef __x86_64__
	mov	%ebx, %edi
#else
	sub	$12, %esp
	push	%ebx
#endif
	call	\function
	ud2
	.endm

FUNC(boot_start)
	.cfi_undefined DWARF_PC
	mov	$boot_stack_end, %esp
	call	trap_init
	enter_c	boot_entry
END(boot_start)

/* Takes its struct cpu out of starting_cpus[], which tells that it runs. */
FUNC(secondary_start)
	.cfi_undefined DWARF_PC
	mov	$1, %eax
	cpuid
	shr	$24, %ebx		/* the APIC ID */
	xor	%eax, %eax
#ifdef __x86_64__
	xchg	%rax, starting_cpus(, %rbx, 8)
	mov	CPU_STACK_END(%rax), %rsp
#else
	xchg	%eax, starting_cpus(, %ebx, 4)
	mov	CPU_STACK_END(%eax), %esp
#endif
	mov	%eax, %ebx		/* the image lies below 4 GiB */
	enter_c	secondary_entry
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
#ifdef __x86_64__
	.quad	0x00af9b000000ffff	/* SELECTOR_CODE64 */
#else
	.quad	0x00cf93000000ffff	/* SELECTOR_THIS_CPU */
#endif
	.quad	0x00cf93000000ffff	/* SELECTOR_DATA */
	.quad	0, 0			/* SELECTOR_TSS, by arch_init_cpu() */
gdt_end:

	.bss
	.balign	4096
#ifdef __x86_64__
top_table:
	.space	NR_ENTRIES * 8
#endif
LABEL(huge_pages)
	.space	NR_ENTRIES * 8
LABEL(large_pages)
	.space	NR_DIRECTORIES * NR_ENTRIES * 8
LABEL(small_pages)
	.space	NR_ENTRIES * 8
