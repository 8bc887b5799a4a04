/* SPDX-License-Identifier: MIT */
/* kernel/module/elf.h and docs/porting.md say what these mean. */
#ifndef ASM_MODULE_H
#define ASM_MODULE_H

#include <kernel/module/elf.h>

#define MODULE_MACHINE 183 /* EM_AARCH64 */
#define MODULE_TOC 0

/* clang-format off */
#define MODULE_RELOCATIONS \
	/* ABS64 */ WHOLE_WORD(257, FROM_ZERO, 8, 0), \
	/* PREL32 */ WHOLE_WORD(261, FROM_PLACE, 4, 32), \
	/* ADR_PREL_PG_HI21 */ { 275, FROM_PAGE, 4, 2, 29, 12, 33, 0, 0 }, \
		{ 275, FROM_PAGE, 4, 19, 5, 14, 33, 0, 0 }, \
	/* ADD_ABS_LO12_NC */ { 277, FROM_ZERO, 4, 12, 10, 0, 0, 0, 0 }, \
	/* LDST8_ABS_LO12_NC */ { 278, FROM_ZERO, 4, 12, 10, 0, 0, 0, 0 }, \
	/* LDST16_ABS_LO12_NC */ { 284, FROM_ZERO, 4, 11, 10, 1, 0, 0, 0 }, \
	/* LDST32_ABS_LO12_NC */ { 285, FROM_ZERO, 4, 10, 10, 2, 0, 0, 0 }, \
	/* LDST64_ABS_LO12_NC */ { 286, FROM_ZERO, 4, 9, 10, 3, 0, 0, 0 }, \
	/* LDST128_ABS_LO12_NC */ { 299, FROM_ZERO, 4, 8, 10, 4, 0, 0, 0 }, \
	/* CONDBR19 */ NOTHING_TO_DO(280), \
	/* JUMP26 */ NOTHING_TO_DO(282), \
	/* CALL26 */ NOTHING_TO_DO(283)
/* clang-format on */

#define VENEER(name) "ldr x16, 1f; br x16; 1: .quad " name

static __always_inline void publish_code(unsigned long start, size_t size)
{
	/* No line is shorter than this. */
	for (unsigned long at = start; at < start + size; at += 16)
		__asm__ volatile("dc cvau, %0" : : "r"(at) : "memory");
	__asm__ volatile("dsb ish; ic ialluis; dsb ish; isb" ::: "memory");
}

#endif
