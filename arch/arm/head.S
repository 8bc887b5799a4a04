/* SPDX-License-Identifier: MIT */
/* From the loader, or from PSCI, to C with the MMU and caches on. */
#include <asm/cpu.h>
#include <offsets.h>
#include <lib/linkage.h>

/* Long descriptors, cached shared walks, all addresses by TTBR0 */
#define TTBCR_VALUE (1 << 31 | 1 << 8 | 1 << 10 | 3 << 12)
#define SCTLR_RES1 0x00c50878
#define SCTLR_VALUE (SCTLR_RES1 | 1 << 12 | 1 << 2 | 1) /* I, C, M */
#define CNTHCTL_PL1_ACCESS 3
#define PFR1_HAS_GIC_REGISTERS (0xf << 28)
#define SRE_PL1_USES_REGISTERS 9
#define SMALL_BLOCK_SIZE (2 << 20)
#define ENTRY_IS_TABLE 3
#define PAGE 4096

	.syntax	unified
	.arm

	.macro	forget_code
	dsb	sy
	mcr	p15, 0, r0, c7, c5, 0	/* ICIALLU, with the branch predictor */
	dsb	sy
	isb
	.endm

	/* Makes the block that \address is in normal memory. r0 is the table. */
	.macro	map_as_ram address
	and	r4, \address, #3 << BLOCK_SHIFT
	add	r3, r0, r4, lsr #BLOCK_SHIFT - 3
	movw	r5, #BLOCK_NORMAL
	orr	r4, r4, r5
	mov	r5, #0
	strd	r4, r5, [r3]
	.endm

	.section .head.text, "ax"

/*
 * r2 is the device tree. The loaders of a zImage run it wherever they have put it,
 * so it first moves to where it is linked.
 */
FUNC(_start)
	.cfi_undefined lr
.Lstart:
	b	1f
	.org	0x24
	.long	0x016f2818, 0, image_file_size

1:	cpsid	aif
	adr	r0, .Lstart
	ldr	r1, =.Lstart
	ldr	r3, =image_file_size
	cmp	r0, r1
	beq	.Lin_place
	bhi	3f
	/* Up, from the end: that never reaches this code. */
2:	subs	r3, r3, #4
	ldr	r4, [r0, r3]
	str	r4, [r1, r3]
	bne	2b
	b	5f
	/* Down: after a page, the new copy of this code goes on. */
3:	mov	r5, #0
4:	ldr	r4, [r0, r5]
	str	r4, [r1, r5]
	add	r5, r5, #4
	cmp	r5, r3
	bhs	5f
	cmp	r5, #PAGE
	bne	4b
	forget_code
	ldr	pc, =4b
5:	forget_code
	ldr	pc, =.Lin_place

.Lin_place:
	mov	r8, r2
	ldr	r0, =page_table
	ldr	r4, =BLOCK_DEVICE & 0xffffffff
	ldr	r5, =BLOCK_DEVICE >> 32
	mov	r1, r0
1:	strd	r4, r5, [r1], #8
	adds	r4, r4, #1 << BLOCK_SHIFT
	bcc	1b

	/* The first block is split, so that NULL can be left out. */
	sub	r1, r0, #PAGE
	orr	r2, r1, #ENTRY_IS_TABLE
	mov	r3, #0
	strd	r2, r3, [r0]
	mov	r2, #0
	strd	r2, r3, [r1], #8
2:	add	r4, r4, #SMALL_BLOCK_SIZE
	strd	r4, r5, [r1], #8
	cmp	r1, r0
	blo	2b

	/* Known to be RAM so far: where we are, and where the tree is. */
	map_as_ram r0
	cmp	r8, #1 << BLOCK_SHIFT
	blo	3f
	map_as_ram r8

	/* Those stores bypassed the cache, as did the move's. The CPU's reads will not. */
3:	dsb	sy
	ldr	r1, =.Lstart
	ldr	r2, =bs_image_end
4:	mcr	p15, 0, r1, c7, c6, 1	/* DCIMVAC */
	add	r1, r1, #16
	cmp	r1, r2
	blo	4b
	bl	set_up_cpu

	ldr	r1, =bss_start
	ldr	r2, =bss_end
	mov	r4, #0
	mov	r5, #0
5:	strd	r4, r5, [r1], #8
	cmp	r1, r2
	blo	5b

	ldr	sp, =boot_stack_end
	mov	r0, r8
	bl	boot_entry
END(_start)

/* r0 is the struct cpu, which is not to be read until the caches are on. */
FUNC(secondary_start)
	.cfi_undefined lr
	mov	r8, r0
	bl	set_up_cpu
	movw	r1, #CPU_STACK_END
	ldr	sp, [r8, r1]
	mov	r0, r8
	bl	secondary_entry
END(secondary_start)

/* Keeps r8, and uses no stack. */
FUNC(set_up_cpu)
	mov	r2, lr			/* each mode has its own */
	.cfi_register lr, r2
	mov	r0, #0
	mrs	r1, cpsr
	and	r1, r1, #MODE_MASK
	cmp	r1, #MODE_HYP
	bne	2f
	/* From hyp mode: give the other modes the whole CPU, and go there. */
	mcr	p15, 4, r0, c1, c1, 0	/* HCR */
	mcr	p15, 4, r0, c1, c1, 3	/* HSTR */
	mcrr	p15, 4, r0, r0, c14	/* CNTVOFF */
	mov	r1, #CNTHCTL_PL1_ACCESS
	mcr	p15, 4, r1, c14, c1, 0
	mrc	p15, 0, r1, c0, c0, 0	/* MIDR, to VPIDR */
	mcr	p15, 4, r1, c0, c0, 0
	mrc	p15, 0, r1, c0, c0, 5	/* MPIDR, to VMPIDR */
	mcr	p15, 4, r1, c0, c0, 5
	mrc	p15, 0, r1, c0, c1, 1	/* ID_PFR1 */
	tst	r1, #PFR1_HAS_GIC_REGISTERS
	beq	1f
	mov	r1, #SRE_PL1_USES_REGISTERS
	mcr	p15, 4, r1, c12, c9, 5	/* ICC_HSRE */
	isb
	mrc	p15, 4, r1, c12, c9, 5
	tst	r1, #1			/* the monitor may keep the GIC in version 2's mode */
	mcrne	p15, 4, r0, c12, c11, 0	/* ICH_HCR */
1:	ldr	r1, =SCTLR_RES1
	mcr	p15, 0, r1, c1, c0, 0
	movw	r1, #MODE_SVC | PSR_MASKED
	msr	spsr_cxsf, r1
	adr	r1, 2f
	msr	elr_hyp, r1
	eret

2:	cpsid	aif, #MODE_SVC
	ldr	r1, =vectors
	mcr	p15, 0, r1, c12, c0, 0	/* VBAR */
	ldr	r1, =TTBCR_VALUE
	mcr	p15, 0, r1, c2, c0, 2
	isb
	mov	r1, #MAIR_VALUE
	mcr	p15, 0, r1, c10, c2, 0	/* MAIR0 */
	ldr	r1, =page_table
	mcrr	p15, 0, r1, r0, c2	/* TTBR0 */
	isb
	mcr	p15, 0, r0, c8, c7, 0	/* TLBIALL */
	forget_code
	ldr	r1, =SCTLR_VALUE
	mcr	p15, 0, r1, c1, c0, 0
	isb
	bx	r2
END(set_up_cpu)
	.ltorg

/* The store bypasses the cache, which must hold the line neither before nor after. */
FUNC(store_with_mmu_off)
	mcr	p15, 0, r0, c7, c14, 1	/* DCCIMVAC */
	dsb	sy
	mrc	p15, 0, r1, c1, c0, 0
	bic	ip, r1, #1
	mcr	p15, 0, ip, c1, c0, 0
	isb
	strd	r2, r3, [r0]
	dsb	sy
	mcr	p15, 0, r0, c7, c14, 1
	mcr	p15, 0, r0, c8, c7, 0	/* TLBIALL */
	dsb	sy
	isb
	mcr	p15, 0, r1, c1, c0, 0
	isb
	bx	lr
END(store_with_mmu_off)

	.section .noinit, "aw", %nobits
	.balign	PAGE
	.space	PAGE			/* the first block's table */
LABEL(page_table)
	.space	NR_BLOCKS * 8
