/* SPDX-License-Identifier: MIT */
/* kernel/module/elf.h and docs/porting.md say what these mean. */
#ifndef ASM_MODULE_H
#define ASM_MODULE_H

#include <kernel/module/elf.h>
#include <arch/common/powerpc/module.h>
#include <lib/cpu.h>

#define MODULE_MACHINE 21 /* EM_PPC64 */
#define MODULE_TOC bs_toc()

/* clang-format off */
#define MODULE_RELOCATIONS \
	/* REL24 */ NOTHING_TO_DO(10), \
	/* REL14 */ NOTHING_TO_DO(11), \
	/* REL32 */ WHOLE_WORD(26, FROM_PLACE, 4, 32), \
	/* ADDR64 */ WHOLE_WORD(38, FROM_ZERO, 8, 0), \
	/* TOC16_LO */ { 48, FROM_TOC, 2, 16, 0, 0, 0, 0, 0 }, \
	/* TOC16_HA */ { 50, FROM_TOC, 2, 16, 0, 16, 32, 0x8000, 0 }, \
	/* TOC */ WHOLE_WORD(51, THE_TOC, 8, 0), \
	/* TOC16_LO_DS */ { 64, FROM_TOC, 2, 14, 2, 2, 0, 0, 0 }, \
	/* REL16_LO */ NOTHING_TO_DO(250), \
	/* REL16_HA */ NOTHING_TO_DO(252)
/* clang-format on */

#define AIM_R12(name) \
	"addis 12, 2, " name "@toc@ha; addi 12, 12, " name "@toc@l;"
#define VENEER_TO_CODE(name) AIM_R12(name) "mtctr 12; bctr"
#if BS_HAS_DESCRIPTORS
#define VENEER(name) AIM_R12(name) "ld 12, 0(12); mtctr 12; bctr"
#else
#define VENEER VENEER_TO_CODE
#endif

#endif
