/* SPDX-License-Identifier: MIT */
/*
 * Fills the TLB from the map that mmu.c describes. Of TLB1, whose pages have any
 * size, the kernel takes the upper half in turn, and leaves the loader the lower.
 */
#include <asm/asm.h>

#define FIRST_ENTRY 32
#define NR_ENTRIES 32
#define LAST_VICTIM 604 /* SPRG8 */

#define MAS0_TLB1 0x10000000
#define MAS1_VALID 0x80000000
#define MAS1_SPACE_1 0x1000
#define MAS1_SIZE_SHIFT 7 /* of the size in KiB, as a logarithm */
#define MAS2_COHERENT 0x04
#define MAS2_UNCACHED_GUARDED 0x0a
#define MAS3_READ_WRITE 0x05
#define MAS3_EXECUTE 0x10

	.macro	keep_registers
	.irp	reg, 8, 9, 10, 11
	mtspr	SPR_SPRG(\reg - 4), \reg
	.endr
	mfcr	%r8
	mtspr	SPR_SPRG(3), %r8
	.endm

	.macro	restore_registers
	mfspr	%r8, SPR_SPRG(3)
	mtcr	%r8
	.irp	reg, 8, 9, 10, 11
	mfspr	\reg, SPR_SPRG(\reg - 4)
	.endr
	.endm

	/* Goes down to the leaf for the address in r8. r9 is its size's logarithm, and r10 its kind. */
	.macro	walk
	li	%r9, MAP_ROOT_SHIFT
	srw	%r11, %r8, %r9
1:	addis	%r10, %r11, map_nodes@ha
	lbz	%r10, map_nodes@l(%r10)
	cmpwi	%r10, MAP_SPLIT
	bne	2f
	subi	%r9, %r9, 2
	srw	%r10, %r8, %r9
	slwi	%r11, %r11, 2
	rlwimi	%r11, %r10, 0, 3
	addi	%r11, %r11, MAP_ROOTS
	b	1b
2:
	.endm

	.section .trap.text, "ax"
VECTOR(instruction_miss)
	keep_registers
	mfsrr0	%r8
	walk
	cmpwi	%r10, MAP_MEMORY
	beq	.Lmemory
	restore_registers
	b	fault_14
END(instruction_miss)

VECTOR(data_miss)
	keep_registers
	mfspr	%r8, SPR_DEAR
	walk
	cmpwi	%r10, MAP_NOTHING
	blt	.Lmemory
	bgt	.Ldevices
	restore_registers
	b	fault_13

.Ldevices:
	addis	%r11, %r11, map_windows@ha
	lbz	%r11, map_windows@l(%r11)
	srwi	%r10, %r11, 32 - MAP_ROOT_SHIFT
	slwi	%r11, %r11, MAP_ROOT_SHIFT
	ori	%r11, %r11, MAS3_READ_WRITE
	clrrwi	%r8, %r8, MAP_ROOT_SHIFT
	ori	%r8, %r8, MAS2_UNCACHED_GUARDED
	b	.Lwrite

.Lmemory:
	srw	%r8, %r8, %r9
	slw	%r8, %r8, %r9
	li	%r10, 0
	ori	%r11, %r8, MAS3_READ_WRITE | MAS3_EXECUTE
	ori	%r8, %r8, MAS2_COHERENT
.Lwrite:
	mtspr	SPR_MAS(2), %r8
	mtspr	SPR_MAS(3), %r11
	mtspr	SPR_MAS7, %r10
	subi	%r9, %r9, 10
	slwi	%r9, %r9, MAS1_SIZE_SHIFT
	oris	%r9, %r9, MAS1_VALID@h
	ori	%r9, %r9, MAS1_SPACE_1
	mtspr	SPR_MAS(1), %r9
	mfspr	%r9, LAST_VICTIM
	addi	%r9, %r9, 1
	mtspr	LAST_VICTIM, %r9
	rlwinm	%r9, %r9, 16, (NR_ENTRIES - 1) << 16
	oris	%r9, %r9, MAS0_TLB1 >> 16 | FIRST_ENTRY
	mtspr	SPR_MAS(0), %r9
	isync
	tlbwe
	restore_registers
	rfi
END(data_miss)

/* It works in address space 0, where no miss can change the MAS registers under it. */
FUNC(arch_flush_tlb)
	mfmsr	%r3
LABEL(flush_tlb_then_set_msr)
	li	%r0, MSR_ME
	set_msr	%r0
	li	%r0, 0
	mtspr	SPR_MAS(1), %r0
	li	%r0, NR_ENTRIES
	mtctr	%r0
	lis	%r4, MAS0_TLB1 >> 16 | FIRST_ENTRY
1:	mtspr	SPR_MAS(0), %r4
	isync
	tlbwe
	addis	%r4, %r4, 1
	bdnz	1b
	sync
	set_msr	%r3
	blr
END(arch_flush_tlb)
