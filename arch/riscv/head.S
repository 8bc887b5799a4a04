/* SPDX-License-Identifier: MIT */
/* From the loader, or from the SBI's hart start, to C. The MMU is still off. */
#include <asm/cpu.h>
#include <offsets.h>
#include <lib/linkage.h>

	.section .head.text, "ax"

/* a0 is the hart, and a1 the device tree. Interrupts are masked. */
FUNC(_start)
	.cfi_undefined ra
	j	1f			/* the Image header */
	.long	0
	.quad	0x200000		/* the offset from the start of RAM */
	.quad	image_size
	.quad	0			/* little-endian */
	.long	2			/* version 0.2 */
	.long	0, 0, 0
	.ascii	"RISCV\0\0\0"
	.ascii	"RSC\x05"
	.long	0

	/*
	 * OpenSBI 1.1 lets a hart go before it has stored that hart's address
	 * and argument. So any hart may arrive here, and only the first boots.
	 */
1:	lla	t0, entered
	li	t1, 1
	amoswap.w t1, t1, (t0)
	bnez	t1, secondary_start
	jal	set_up_cpu

	lla	t0, bss_start
	lla	t1, bss_end
2:	sd	zero, (t0)
	sd	zero, 8(t0)
	addi	t0, t0, 16
	bltu	t0, t1, 2b

	lla	tp, cpus
	lla	sp, boot_stack_end
	call	boot_entry
END(_start)

/* a0 is the hart. a1 may be stale, as above, so it is not used. */
FUNC(secondary_start)
	.cfi_undefined ra
	jal	set_up_cpu
	fence
	ld	t0, starting_hart
	ld	tp, starting_cpu
	bne	a0, t0, 1f
	li	t0, CPU_STACK_END
	add	t0, tp, t0
	ld	sp, (t0)
	mv	a0, tp
	call	secondary_entry

	/* Nobody asked for this hart, or it came too late. */
1:	wfi
	j	1b
END(secondary_start)

/* Keeps a0 and a1, and uses no stack. */
FUNC(set_up_cpu)
	csrw	sie, zero
	lla	t0, trap_entry
	csrw	stvec, t0
	li	s0, 0
	fence.i
	ret
END(set_up_cpu)

	/* Not in .bss: these are read before that is cleared. */
	.data
	.balign	8
LABEL(starting_hart)
	.quad	-1
LABEL(starting_cpu)
	.quad	0
entered:
	.long	0
