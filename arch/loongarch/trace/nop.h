/* SPDX-License-Identifier: MIT */
/* What bs_key_on() compiles to, and how its asm names operand 0's address. */
#define BS_JUMP_NOP "nop"
#define BS_JUMP_KEY "%0"
