/* SPDX-License-Identifier: MIT */
/*
 * The instructions of a site, for the guest and for mktables. Of a 32-bit Thumb
 * instruction, the first halfword is the low one here, as it is in memory.
 *
 *	Thumb:	mov ip, lr	nop.w, or bl
 *	ARM:	mov ip, lr	b past the nop, or blx		nop
 *
 * The move never changes, so a thread that is preempted after it is right whatever
 * the next becomes. The trampolines are Thumb.
 */
#ifndef ARCH_TRACE_INSNS_H
#define ARCH_TRACE_INSNS_H

#include <lib/base.h>

#define THUMB_MOV_IP_LR 0x46f4
#define THUMB_NOP_W 0x8000f3af
#define THUMB_B_W 0x9000f000
#define THUMB_BL 0xd000f000
#define THUMB_REACH (16U << 20)

#define ARM_MOV_IP_LR 0xe1a0c00e
#define ARM_B 0xea000000
#define ARM_SKIP_ONE ARM_B
#define ARM_BLX 0xfa000000
#define ARM_REACH (32U << 20)

static __always_inline u32 thumb_branch(u32 opcode, u32 from, u32 to)
{
	u32 offset = to - from - 4, sign = offset >> 24 & 1;
	u32 j1 = (~offset >> 23 & 1) ^ sign, j2 = (~offset >> 22 & 1) ^ sign;

	return opcode | sign << 10 | (offset >> 12 & 0x3ff) | j1 << 29 |
	       j2 << 27 | (offset >> 1 & 0x7ff) << 16;
}

/* Only a blx can go to the middle of a word. */
static __always_inline u32 arm_branch(u32 opcode, u32 from, u32 to)
{
	u32 offset = to - from - 8;

	return opcode | (offset & 2) << 23 | (offset >> 2 & 0xffffff);
}

/* A site's second instruction, which is at @from. While it is off, @to is 0. */
static __always_inline u32 site_call(bool thumb, u32 from, u32 to)
{
	if (thumb)
		return to ? thumb_branch(THUMB_BL, from, to) : THUMB_NOP_W;
	return to ? arm_branch(ARM_BLX, from, to) : ARM_SKIP_ONE;
}

#endif
