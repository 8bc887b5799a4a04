/* SPDX-License-Identifier: MIT */
/* From Open Firmware, or from RTAS, to C; and back into either for a call. */
#include <asm/asm.h>
#include <offsets.h>

	/* Starts a stack that ends at r1, with a back chain that ends too. */
	.macro	first_frame
	li	%r0, 0
	stdu	%r0, -FRAME_HEADER(%r1)
	.endm

/* In a section of its own, which gives the image its load address. */
	.section .entry.text, "ax"
LABEL(_start)
	leave_firmware_mode
	b	primary_start

	.section .head.text, "ax"

/* r5 is the client interface. Traps are the firmware's until it is quiesced. */
FUNC(primary_start)
	.cfi_undefined lr
	li	%r0, MSR_RI
	mtmsrd	%r0, 1

	address	%r3, bss_start
	address	%r4, bss_end
	li	%r0, 0
1:	.irp	offset, 0, 8, 16, 24, 32, 40, 48, 56
	std	%r0, \offset(%r3)
	.endr
	addi	%r3, %r3, 64
	cmpld	%r3, %r4
	blt	1b

	address	%r1, boot_stack_end
	first_frame
	clrldi	%r3, %r5, 32
	bl	boot_entry
END(primary_start)

/* r3 is the struct cpu. */
FUNC(secondary_start)
	.cfi_undefined lr
	leave_firmware_mode
	clrldi	%r31, %r3, 32
	ld	%r1, CPU_STACK_END(%r31)
	first_frame
	bl	mmu_enable
	mr	%r3, %r31
	bl	secondary_entry
END(secondary_start)

#define SAVED_R13 SWITCH_FRAME_SIZE
#define SAVED_MSR (SWITCH_FRAME_SIZE + 8)
#define CALL_FRAME_SIZE (SWITCH_FRAME_SIZE + 16)

/* 32-bit code keeps only the low half of a register, so none is trusted. */
FUNC(firmware_enter)
	push_callee_saved CALL_FRAME_SIZE
	std	%r13, SAVED_R13(%r1)
	mfmsr	%r0
	std	%r0, SAVED_MSR(%r1)
	address	%r11, firmware_caller_sp
	std	%r1, 0(%r11)

	address	%r11, 1f
	mtlr	%r11
	andi.	%r0, %r0, MSR_ME
	mtmsrd	%r0, 1			/* not recoverable while SRR0 is in use */
	mtsrr0	%r5
	mtsrr1	%r0
	rfid

1:	leave_firmware_mode
	address	%r11, firmware_caller_sp
	ld	%r1, 0(%r11)
	ld	%r13, SAVED_R13(%r1)
	ld	%r0, SAVED_MSR(%r1)
	mtmsrd	%r0
	isync
	pop_callee_saved CALL_FRAME_SIZE
	blr
END(firmware_enter)

	.lcomm	firmware_caller_sp, 8, 8
