/* SPDX-License-Identifier: MIT */
/* kernel/module/elf.h and docs/porting.md say what these mean. */
#ifndef ASM_MODULE_H
#define ASM_MODULE_H

#include <kernel/module/elf.h>
#include <arch/common/powerpc/module.h>

#define MODULE_MACHINE 20 /* EM_PPC */
#define MODULE_TOC 0

/* clang-format off */
#define MODULE_RELOCATIONS \
	/* ADDR32 */ WHOLE_WORD(1, FROM_ZERO, 4, 0), \
	/* ADDR16_LO */ { 4, FROM_ZERO, 2, 16, 0, 0, 0, 0, 0 }, \
	/* ADDR16_HI */ { 5, FROM_ZERO, 2, 16, 0, 16, 0, 0, 0 }, \
	/* ADDR16_HA */ { 6, FROM_ZERO, 2, 16, 0, 16, 0, 0x8000, 0 }, \
	/* REL32 */ WHOLE_WORD(26, FROM_PLACE, 4, 0), \
	/* REL24 */ NOTHING_TO_DO(10), \
	/* REL14 */ NOTHING_TO_DO(11), \
	/* PLTREL24 */ NOTHING_TO_DO(18), \
	/* LOCAL24PC */ NOTHING_TO_DO(23), \
	/* REL16_LO */ NOTHING_TO_DO(250), \
	/* REL16_HA */ NOTHING_TO_DO(252)
/* clang-format on */

#define VENEER(name) \
	"lis 12, " name "@ha; addi 12, 12, " name "@l; mtctr 12; bctr"

#endif
