/* SPDX-License-Identifier: MIT */
/* What bs_key_on() compiles to, and how its asm names operand 0's address. */
#define BS_JUMP_NOP ".byte 0x0f, 0x1f, 0x44, 0x00, 0x00"
#define BS_JUMP_KEY "%c0"
