/* SPDX-License-Identifier: MIT */
/* kernel/module/elf.h and docs/porting.md say what these mean. */
#ifndef ASM_MODULE_H
#define ASM_MODULE_H

#include <kernel/module/elf.h>

#define MODULE_MACHINE 243 /* EM_RISCV */
#define MODULE_TOC 0

/* clang-format off */
#define MODULE_RELOCATIONS \
	/* 64 */ WHOLE_WORD(2, FROM_ZERO, 8, 0), \
	/* 32_PCREL */ WHOLE_WORD(57, FROM_PLACE, 4, 32), \
	/* CALL */ { 18, FROM_PLACE, 4, 20, 12, 12, 32, 0x800, 0 }, \
		{ 18, FROM_PLACE, 4, 12, 20, 0, 0, 0, 4 }, \
	/* CALL_PLT */ { 19, FROM_PLACE, 4, 20, 12, 12, 32, 0x800, 0 }, \
		{ 19, FROM_PLACE, 4, 12, 20, 0, 0, 0, 4 }, \
	/* PCREL_HI20 */ { 23, FROM_PLACE, 4, 20, 12, 12, 32, 0x800, 0 }, \
	/* PCREL_LO12_I */ { 24, FROM_PARTNER, 4, 12, 20, 0, 0, 0, 0 }, \
	/* PCREL_LO12_S */ { 25, FROM_PARTNER, 4, 5, 7, 0, 0, 0, 0 }, \
		{ 25, FROM_PARTNER, 4, 7, 25, 5, 0, 0, 0 }, \
	/* BRANCH */ NOTHING_TO_DO(16), \
	/* JAL */ NOTHING_TO_DO(17), \
	/* ADD32 */ NOTHING_TO_DO(35), \
	/* SUB32 */ NOTHING_TO_DO(39), \
	/* ALIGN */ NOTHING_TO_DO(43), \
	/* RVC_BRANCH */ NOTHING_TO_DO(44), \
	/* RVC_JUMP */ NOTHING_TO_DO(45), \
	/* RELAX */ NOTHING_TO_DO(51)
/* clang-format on */

/* A call reaches the kernel by itself. */
#define VENEER(name) ""

/* Another hart's fence.i covers only the stores that it can see. */
static __always_inline void publish_code(unsigned long start, size_t size)
{
	smp_mb();
}

#endif
