/* SPDX-License-Identifier: MIT */
/* Traps, the TLB's refill, and the switch between threads. */
#include <asm/cpu.h>
#include <initcalls/levels.h>
#include <lib/linkage.h>

#define PAGE_SHIFT 12
#define HALF_SHIFT 15 /* an entry of the TLB maps two halves */
#define TLBREHI_SIZE_MASK 0x3f

	/* Applies st.d or ld.d to registers in consecutive words of the stack. */
	.macro	each op, start, registers:vararg
	.set	.Lat, \start
	.irp	register, \registers
	\op	$\register, $sp, .Lat
	.set	.Lat, .Lat + 8
	.endr
	.endm

	.macro	trap_registers op
	each	\op, 24, ra, fp, t0, t1, t2, t3, t4, t5, t6, t7, t8
	each	\op, 112, a0, a1, a2, a3, a4, a5, a6, a7
	.endm

	.text

/*
 * It runs with paging off. What has no table gets entries that are not valid, and so faults.
 *
 * QEMU 7.2 caches translations in 16 KiB, keeps them when their entry is replaced, and
 * drops them by the host's clock. For a run to repeat, refills must not depend on that.
 * So small pages are loaded a guard's size at a time, and no entry is ever replaced:
 * they are written in turn, and all emptied when none is left.
 */
	.balign	4096
FUNC(tlb_refill)
	.cfi_undefined 1
	csrwr	$t0, CSR_TLBRSAVE
	csrwr	$t1, CSR_REFILL_SCRATCH
	csrrd	$t0, CSR_TLBRBADV
	srli.d	$t0, $t0, MAPPED_BITS
	bnez	$t0, .Lnothing
	csrrd	$t0, CSR_PGDL
	lddir	$t0, $t0, 2
	beqz	$t0, .Lnothing
	lddir	$t0, $t0, 1
	beqz	$t0, .Lnothing
	andi	$t1, $t0, PTE_HUGE
	beqz	$t1, .Lsmall
	ldpte	$t0, 0
	ldpte	$t0, 1
	b	.Lwrite

.Lnothing:
	move	$t0, $zero
	move	$t1, $zero
	b	1f
.Lsmall:
	csrrd	$t1, CSR_TLBRBADV
	bstrpick.d $t1, $t1, 20, HALF_SHIFT + 1
	slli.d	$t1, $t1, HALF_SHIFT + 1 - PAGE_SHIFT + 3
	add.d	$t0, $t0, $t1
	ld.d	$t1, $t0, 8 << (HALF_SHIFT - PAGE_SHIFT)
	ld.d	$t0, $t0, 0
1:	csrwr	$t0, CSR_TLBRELO0
	csrwr	$t1, CSR_TLBRELO1
	li.w	$t0, HALF_SHIFT
	li.w	$t1, TLBREHI_SIZE_MASK
	csrxchg	$t0, $t1, CSR_TLBREHI

.Lwrite:
	csrrd	$t0, CSR_TLBIDX
	addi.w	$t0, $t0, 1
	li.w	$t1, MTLB_END
	bltu	$t0, $t1, 2f
	invtlb	0, $zero, $zero
	li.w	$t0, MTLB_START
2:	csrwr	$t0, CSR_TLBIDX
	tlbwr
	csrrd	$t1, CSR_REFILL_SCRATCH
	csrrd	$t0, CSR_TLBRSAVE
	ertn
END(tlb_refill)

	.balign	4096
FUNC(trap_entry)
	.cfi_undefined 1
	csrwr	$t0, CSR_SCRATCH
	csrrd	$t0, CSR_ESTAT
	bstrpick.d $t0, $t0, ESTAT_CODE_BITS
	bnez	$t0, .Lfault
	/* A fault at the probe overwrites ERA. */
	csrrd	$t0, CSR_ERA
	csrwr	$t0, CSR_INTERRUPTED_PC
	csrrd	$t0, CSR_SCRATCH
LABEL(interrupt_probe)
	st.d	$zero, $sp, -STACK_PROBE
	addi.d	$sp, $sp, -TRAP_FRAME_SIZE
	trap_registers st.d
	csrrd	$t0, CSR_ERA
	csrrd	$t1, CSR_PRMD
	each	st.d, 8, t0, t1
	move	$a0, $sp
	bl	handle_trap
	each	ld.d, 8, t0, t1
	csrwr	$t0, CSR_ERA
	csrwr	$t1, CSR_PRMD
	trap_registers ld.d
	addi.d	$sp, $sp, TRAP_FRAME_SIZE
	ertn

.Lfault:
	move	$t0, $sp
	csrrd	$sp, CSR_FAULT_STACK
	addi.d	$sp, $sp, -FAULT_FRAME_SIZE
	each	st.d, 8, ra, tp, t0
	csrrd	$t0, CSR_SCRATCH
	each	st.d, 32, a0, a1, a2, a3, a4, a5, a6, a7, t0, t1, t2, t3, t4, t5
	each	st.d, 144, t6, t7, t8, r21, fp, s0, s1, s2, s3, s4, s5, s6, s7, s8
	csrrd	$t0, CSR_ERA
	st.d	$t0, $sp, 0
	move	$a0, $sp
	bl	handle_fault
END(trap_entry)

FUNC(arch_trap)
	break	0
END(arch_trap)

	.macro	callee_saved op
	each	\op, 0, fp, s0, s1, s2, s3, s4, s5, s6, s7, s8
	\op	$ra, $sp, SWITCH_FRAME_SIZE - 8
	.endm

FUNC(arch_switch)
	addi.d	$sp, $sp, -SWITCH_FRAME_SIZE
	.cfi_def_cfa_offset SWITCH_FRAME_SIZE
	callee_saved st.d
	st.d	$sp, $a0, 0
	move	$sp, $a1
	callee_saved ld.d
	addi.d	$sp, $sp, SWITCH_FRAME_SIZE
	.cfi_def_cfa_offset 0
	ret
END(arch_switch)

FUNC(thread_entry)
	.cfi_undefined 1
	move	$fp, $zero
	bl	thread_main
END(thread_entry)
