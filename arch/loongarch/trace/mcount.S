/* SPDX-License-Identifier: MIT */
/*
 * -pg makes an ordinary call after the prologue. If that has been read before, the
 * return address and the caller's $fp lie just below where $fp points.
 */
#define CPU $t1
#include <trace/shortcuts.inc>

#define SAVED (32 * 8)

	.text
FUNC(_mcount)
	global	addi.d, $t7, bs_portable_return
	ld.w	$t5, $t7, ASKS_PORT
	bnez	$t5, 6f
	global	ld.d, CPU, bs_port_buffer
	ld.d	$t5, CPU, BS_STATE_STACK_LOW
	ld.d	$t6, CPU, BS_STATE_STACK_SIZE
	sub.d	$t5, $sp, $t5
	bgeu	$t5, $t6, 4f
	lock	6f

	/* $t0 is the ip as it is recorded, and picks a row of the cache. */
	ld.w	$t0, CPU, BS_STATE_RECORDED_HOOK
	sub.w	$t0, $t0, $t7
	add.w	$t0, $t0, $ra
	ld.wu	$t5, CPU, BS_STATE_PROLOGUE_MASK
	and	$t5, $t5, $t0
	ld.d	$t6, CPU, BS_STATE_PROLOGUES
	ldx.d	$t6, $t6, $t5
	addi.w	$t5, $t6, 0
	bne	$t5, $t0, 5f
	srli.d	$t6, $t6, 48
	add.d	$t6, $t6, $fp

	unless_deeper $t6, 5f
	stamp	2f
	ld.d	$t8, $fp, -8
	graph_entry $t8, $t6, 1f
	st.d	$t7, $fp, -8
	unlock
	ret

1:	unless_room_for_call 2f
	sub.d	$t8, $t8, $ra
	add.d	$t8, $t8, $t0
	function_call $t8
	b	3f
2:	ld.d	$t8, $fp, -8
	other_entry $t8, $t6, 3f, 5f, 0
3:	unlock
4:	ret

5:	unlock
6:	addi.d	$sp, $sp, -SAVED
	.cfi_def_cfa_offset SAVED
	.irp	n, 1, 4, 5, 6, 7, 8, 9, 10, 11, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
	st.d	$r\n, $sp, 8 * \n
	.endr
	.cfi_rel_offset 1, 8
	move	$a0, $ra
	addi.d	$a1, $fp, -8
	move	$a2, $fp
	addi.d	$a3, $sp, SAVED
	move	$a4, $sp
	bl	bs_mcount
	ld.d	$ra, $sp, 8
	addi.d	$sp, $sp, SAVED
	.cfi_def_cfa_offset 0
	.cfi_restore 1
	ret
END(_mcount)
