/* SPDX-License-Identifier: MIT */
/* From QEMU's loader to C. Interrupts are masked, and addresses are physical. */
#include <asm/cpu.h>
#include <offsets.h>
#include <lib/linkage.h>

	.section .head.text, "ax"

/* QEMU 7.2 starts every CPU here. */
FUNC(_start)
	.cfi_undefined 1
	bl	set_up_cpu
	bnez	$a0, secondary_start

	la.pcrel $t0, bss_start
	la.pcrel $t1, bss_end
1:	st.d	$zero, $t0, 0
	st.d	$zero, $t0, 8
	addi.d	$t0, $t0, 16
	bltu	$t0, $t1, 1b

	la.pcrel $r21, cpus
	la.pcrel $sp, boot_stack_end
	bl	boot_entry
END(_start)

/* Sleeps until arch_start_cpu() asks for this CPU. */
FUNC(secondary_start)
	.cfi_undefined 1
	bl	set_up_cpu
	li.w	$t0, INTERRUPT_IPI
	csrwr	$t0, CSR_ECFG
	li.w	$t1, -1
	li.w	$t0, IOCSR_IPI_ENABLE
	iocsrwr.w $t1, $t0
	li.w	$t2, IOCSR_IPI_CLEAR
	la.pcrel $t3, starting_id
	b	2f
1:	idle	0
2:	iocsrwr.w $t1, $t2
	dbar	0
	ld.d	$t0, $t3, 0
	bne	$t0, $a0, 1b

	dbar	0
	ibar	0
	la.pcrel $t0, starting_cpu
	ld.d	$r21, $t0, 0
	st.d	$zero, $t0, 0
	ldptr.d	$sp, $r21, CPU_STACK_END
	move	$a0, $r21
	bl	secondary_entry
END(secondary_start)

/* Returns the CPU's number, and uses no stack. */
FUNC(set_up_cpu)
	csrwr	$zero, CSR_ECFG
	la.pcrel $t0, trap_entry
	csrwr	$t0, CSR_EENTRY
	move	$fp, $zero
	csrrd	$a0, CSR_CPUID
	andi	$a0, $a0, CPUID_MASK
	ret
END(set_up_cpu)

	/* Not in .bss: the first is read before that is cleared. */
	.data
	.balign	8
LABEL(starting_id)
	.quad	-1
LABEL(starting_cpu)
	.quad	0
