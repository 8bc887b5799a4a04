/* SPDX-License-Identifier: MIT */
/* kernel/module/elf.h and docs/porting.md say what these mean. */
#ifndef ASM_MODULE_H
#define ASM_MODULE_H

#include <kernel/module/elf.h>

#define MODULE_MACHINE 258 /* EM_LOONGARCH */
#define MODULE_TOC 0

/* clang-format off */
#define MODULE_RELOCATIONS \
	/* 64 */ WHOLE_WORD(2, FROM_ZERO, 8, 0), \
	/* 32_PCREL */ WHOLE_WORD(99, FROM_PLACE, 4, 32), \
	/* PCALA_HI20 */ { 71, FROM_PAGE, 4, 20, 5, 12, 32, 0x800, 0 }, \
	/* PCALA_LO12 */ { 72, FROM_ZERO, 4, 12, 10, 0, 0, 0, 0 }, \
	/* ADD32 */ NOTHING_TO_DO(50), \
	/* SUB32 */ NOTHING_TO_DO(55), \
	/* B16 */ NOTHING_TO_DO(64), \
	/* B21 */ NOTHING_TO_DO(65), \
	/* B26 */ NOTHING_TO_DO(66), \
	/* CALL36 */ NOTHING_TO_DO(110)
/* clang-format on */

#define VENEER(name)                                                         \
	"pcalau12i $t8, %pc_hi20(" name "); addi.d $t8, $t8, %pc_lo12(" name \
	"); jr $t8"

/* The caches are coherent, but another CPU's ibar covers only the stores that it sees. */
static __always_inline void publish_code(unsigned long start, size_t size)
{
	__asm__ volatile("dbar 0" ::: "memory");
}

#endif
