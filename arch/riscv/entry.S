/* SPDX-License-Identifier: MIT */
/* Traps and the switch between threads. */
#include <asm/cpu.h>
#include <initcalls/levels.h>
#include <lib/linkage.h>

	/* Applies sd or ld to registers in consecutive words of the stack. */
	.macro	each op, start, registers:vararg
	.set	.Lat, \start
	.irp	register, \registers
	\op	\register, .Lat(sp)
	.set	.Lat, .Lat + 8
	.endr
	.endm

	.macro	trap_registers op
	each	\op, 24, ra, s0, t0, t1, t2, t3, t4, t5, t6
	each	\op, 96, a0, a1, a2, a3, a4, a5, a6, a7
	.endm

	.text

/*
 * sscratch is the end of the fault stack, whose last word serves to free t0.
 * The one before keeps an interrupt's pc, which a fault at the probe overwrites.
 */
FUNC(trap_entry)
	.cfi_undefined ra
	csrrw	sp, sscratch, sp
	sd	t0, -8(sp)
	csrr	t0, scause
	bgez	t0, .Lfault
	csrr	t0, sepc
	sd	t0, -16(sp)
	ld	t0, -8(sp)
	csrrw	sp, sscratch, sp
LABEL(interrupt_probe)
	ld	zero, -STACK_PROBE(sp)
	addi	sp, sp, -TRAP_FRAME_SIZE
	trap_registers sd
	csrr	t0, sepc
	csrr	t1, sstatus
	each	sd, 8, t0, t1
	mv	a0, sp
	call	handle_trap
	/* sret need not end a reservation, which may be another thread's. */
	sc.d	zero, zero, (sp)
	each	ld, 8, t0, t1
	csrw	sepc, t0
	csrw	sstatus, t1
	trap_registers ld
	addi	sp, sp, TRAP_FRAME_SIZE
	sret

.Lfault:
	ld	t0, -8(sp)
	addi	sp, sp, -FAULT_FRAME_SIZE
	each	sd, 8, ra, sp, gp, tp, t0, t1, t2, s0, s1, a0, a1, a2, a3, a4, a5
	each	sd, 128, a6, a7, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
	each	sd, 224, t3, t4, t5, t6
	addi	t0, sp, FAULT_FRAME_SIZE
	csrrw	t0, sscratch, t0
	csrr	t1, sepc
	sd	t0, 16(sp)
	sd	t1, (sp)
	mv	a0, sp
	call	handle_fault
END(trap_entry)

FUNC(arch_trap)
	unimp
END(arch_trap)

	.macro	callee_saved op
	each	\op, 0, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
	\op	ra, SWITCH_FRAME_SIZE - 8(sp)
	.endm

FUNC(arch_switch)
	addi	sp, sp, -SWITCH_FRAME_SIZE
	.cfi_def_cfa_offset SWITCH_FRAME_SIZE
	callee_saved sd
	sd	sp, (a0)
	mv	sp, a1
	callee_saved ld
	addi	sp, sp, SWITCH_FRAME_SIZE
	.cfi_def_cfa_offset 0
	ret
END(arch_switch)

FUNC(thread_entry)
	.cfi_undefined ra
	li	s0, 0
	call	thread_main
END(thread_entry)
