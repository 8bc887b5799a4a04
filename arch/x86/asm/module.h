/* SPDX-License-Identifier: MIT */
/* kernel/module/elf.h and docs/porting.md say what these mean. */
#ifndef ASM_MODULE_H
#define ASM_MODULE_H

#include <kernel/module/elf.h>

#define MODULE_TOC 0

/* clang-format off */
#ifdef __x86_64__
#define MODULE_MACHINE 62 /* EM_X86_64 */
#define MODULE_RELOCATIONS \
	/* 64 */ WHOLE_WORD(1, FROM_ZERO, 8, 0), \
	/* PC32 */ WHOLE_WORD(2, FROM_PLACE, 4, 32), \
	/* PLT32 */ WHOLE_WORD(4, FROM_PLACE, 4, 32), \
	/* 32 */ WHOLE_WORD(10, FROM_ZERO, 4, 32), \
	/* 32S */ WHOLE_WORD(11, FROM_ZERO, 4, 32)
#else
#define MODULE_MACHINE 3 /* EM_386 */
#define MODULE_RELOCATIONS \
	/* 32 */ WHOLE_WORD(1, FROM_ZERO, 4, 0), \
	/* PC32 */ WHOLE_WORD(2, FROM_PLACE, 4, 0), \
	/* PLT32 */ WHOLE_WORD(4, FROM_PLACE, 4, 0)
#endif
/* clang-format on */

/* A call reaches the kernel by itself. */
#define VENEER(name) ""

/* Instruction caches follow stores by themselves. */
static __always_inline void publish_code(unsigned long start, size_t size)
{
}

#endif
