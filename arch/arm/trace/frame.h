/* SPDX-License-Identifier: MIT */
/*
 * What a function has done to the stack by -pg's call. No register leads to its
 * return address here: that is wherever its first push put it, or still in lr.
 */
#ifndef ARCH_TRACE_FRAME_H
#define ARCH_TRACE_FRAME_H

#include <lib/base.h>

enum { THUMB_FP = 7, ARM_FP = 11, IP = 12, SP, LR, PC };

/* Depths are in bytes, below the sp that it returns with. */
struct bs_layout {
	unsigned long entry; /* its first push of registers */
	u32 depth; /* of sp, or of the frame pointer if @by_fp */
	u32 ret_depth; /* 0 for a leaf, which leaves it in lr */
	u32 fp_depth; /* 0 until there is a frame pointer */
	bool by_fp; /* it has moved sp by an amount that is not known */
	bool sp_in_r0; /* it aligned sp first, as GCC's handlers for M profile do */
};

/*
 * False unless the code before @ip, which has the mode bit, makes such a frame.
 * @pushes_lr for a call of __gnu_mcount_nc, whose push is no part of it.
 */
bool bs_read_layout(unsigned long ip, bool pushes_lr, struct bs_layout *layout);

/* What mcount.S pushes, on top of the word that its caller did. */
struct bs_mcount_frame {
	unsigned long regs[IP];
	unsigned long ip, lr;
};

void bs_arm_mcount(struct bs_mcount_frame *saved);

#endif
