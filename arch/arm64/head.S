/* SPDX-License-Identifier: MIT */
/* From the loader, or from PSCI, to C with the MMU and caches on. */
#include <asm/cpu.h>
#include <offsets.h>
#include <lib/linkage.h>

/* 39-bit addresses, 4 KiB granule, cached shared walks, no TTBR1, 40-bit PA */
#define TCR_VALUE (25 | 1 << 8 | 1 << 10 | 3 << 12 | 1 << 23 | 2 << 30 | 2 << 32)
#define SCTLR_RES1 0x30d00800
#define SCTLR_VALUE (SCTLR_RES1 | 1 << 12 | 1 << 3 | 1 << 2 | 1) /* I, SA, C, M */
#define HCR_EL1_IS_64_BIT (1 << 31)
#define CNTHCTL_EL1_ACCESS 3
#define PFR0_HAS_GIC_REGISTERS (0xf << 24)
#define SRE_EL1_USES_REGISTERS 9
#define SPSR_EL1_MASKED 0x3c5
#define SMALL_BLOCK_SHIFT 21
#define ENTRY_IS_TABLE 3

	.macro	address reg, symbol
	adrp	\reg, \symbol
	add	\reg, \reg, :lo12:\symbol
	.endm

	.section .head.text, "ax"

/* x0 is the device tree. */
FUNC(_start)
	.cfi_undefined x30
	b	1f			/* the Image header */
	.long	0
	.quad	0x200000		/* the offset from the start of RAM */
	.quad	image_size
	.quad	2			/* little-endian, 4 KiB, at that offset */
	.quad	0, 0, 0
	.ascii	"ARM\x64"
	.long	0

1:	msr	daifset, #15
	address	x1, page_table
	ldr	x2, =BLOCK_DEVICE
	mov	x3, #0
2:	orr	x4, x2, x3, lsl #BLOCK_SHIFT
	str	x4, [x1, x3, lsl #3]
	add	x3, x3, #1
	cmp	x3, #NR_BLOCKS
	b.lo	2b

	/* The first block is split, so that NULL can be left out. */
	add	x5, x1, #NR_BLOCKS * 8
	mov	x3, #1
6:	orr	x4, x2, x3, lsl #SMALL_BLOCK_SHIFT
	str	x4, [x5, x3, lsl #3]
	add	x3, x3, #1
	cmp	x3, #NR_BLOCKS
	b.lo	6b
	str	xzr, [x5]
	orr	x5, x5, #ENTRY_IS_TABLE
	str	x5, [x1]

	/* Known to be RAM so far: where we are, and where the tree is. */
	mov	x2, #BLOCK_NORMAL
	cbz	x0, 3f
	ubfx	x3, x0, #BLOCK_SHIFT, #9
	orr	x4, x2, x3, lsl #BLOCK_SHIFT
	str	x4, [x1, x3, lsl #3]
3:	ubfx	x3, x1, #BLOCK_SHIFT, #9
	orr	x4, x2, x3, lsl #BLOCK_SHIFT
	str	x4, [x1, x3, lsl #3]

	/* Those stores bypassed the cache, and the walker will not. */
	dsb	sy
	add	x2, x1, #2 * NR_BLOCKS * 8
4:	dc	ivac, x1
	add	x1, x1, #16
	cmp	x1, x2
	b.lo	4b
	bl	set_up_cpu

	address	x1, bss_start
	address	x2, bss_end
5:	stp	xzr, xzr, [x1], #16
	cmp	x1, x2
	b.lo	5b

	address	x1, boot_stack_end
	mov	sp, x1
	bl	boot_entry
END(_start)

/* x0 is the struct cpu, which is not to be read until the caches are on. */
FUNC(secondary_start)
	.cfi_undefined x30
	bl	set_up_cpu
	ldr	x1, [x0, #CPU_STACK_END]
	mov	sp, x1
	bl	secondary_entry
END(secondary_start)

/* Keeps x0, and uses no stack. */
FUNC(set_up_cpu)
	mrs	x1, CurrentEL
	cmp	x1, #2 << 2
	b.ne	1f
	/* From EL2: give EL1 the whole CPU, in AArch64, and go there. */
	mov	x1, #HCR_EL1_IS_64_BIT
	msr	hcr_el2, x1
	mov	x1, #CNTHCTL_EL1_ACCESS
	msr	cnthctl_el2, x1
	msr	cntvoff_el2, xzr
	mrs	x1, midr_el1
	msr	vpidr_el2, x1
	mrs	x1, mpidr_el1
	msr	vmpidr_el2, x1
	mrs	x1, id_aa64pfr0_el1
	tst	x1, #PFR0_HAS_GIC_REGISTERS
	b.eq	2f
	mov	x1, #SRE_EL1_USES_REGISTERS
	msr	icc_sre_el2, x1
	isb
	mrs	x1, icc_sre_el2
	tbz	x1, #0, 2f		/* EL3 keeps the GIC in version 2's mode */
	msr	ich_hcr_el2, xzr
2:	ldr	x1, =SCTLR_RES1
	msr	sctlr_el1, x1
	mov	x1, #SPSR_EL1_MASKED
	msr	spsr_el2, x1
	adr	x1, 1f
	msr	elr_el2, x1
	eret

1:	msr	spsel, #1
	mov	x29, #0
	address	x1, vectors
	msr	vbar_el1, x1
	mov	x1, #MAIR_VALUE
	msr	mair_el1, x1
	ldr	x1, =TCR_VALUE
	msr	tcr_el1, x1
	address	x1, page_table
	msr	ttbr0_el1, x1
	tlbi	vmalle1
	ic	iallu
	dsb	sy
	isb
	ldr	x1, =SCTLR_VALUE
	msr	sctlr_el1, x1
	isb
	ret
END(set_up_cpu)
	.ltorg

/* The store bypasses the cache, which must hold the line neither before nor after. */
FUNC(store_with_mmu_off)
	dc	civac, x0
	dsb	sy
	mrs	x2, sctlr_el1
	bic	x3, x2, #1
	msr	sctlr_el1, x3
	isb
	str	x1, [x0]
	dsb	sy
	dc	civac, x0
	tlbi	vmalle1
	dsb	sy
	isb
	msr	sctlr_el1, x2
	isb
	ret
END(store_with_mmu_off)

	.section .noinit, "aw", %nobits
	.balign	4096
LABEL(page_table)
	.space	2 * NR_BLOCKS * 8
