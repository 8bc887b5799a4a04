/* SPDX-License-Identifier: MIT */
/* What bs_key_on() compiles to: four bytes in ARM and Thumb alike, which no nop is. */
#define BS_JUMP_NOP "bic ip, ip, #0"
/* How its asm names operand 0's address. */
#define BS_JUMP_KEY "%c0"
