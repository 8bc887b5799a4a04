/* SPDX-License-Identifier: MIT */
/* kernel/module/elf.h and docs/porting.md say what these mean. */
#ifndef ASM_MODULE_H
#define ASM_MODULE_H

#include <kernel/module/elf.h>
#include <lib/cpu.h>

#define MODULE_MACHINE 40 /* EM_ARM */
#define MODULE_TOC 0

/* clang-format off */
#define MODULE_RELOCATIONS \
	/* ABS32 */ WHOLE_WORD(2, FROM_ZERO, 4, 0), \
	/* REL32 */ WHOLE_WORD(3, FROM_PLACE, 4, 0), \
	/* THM_CALL */ NOTHING_TO_DO(10), \
	/* CALL */ NOTHING_TO_DO(28), \
	/* JUMP24 */ NOTHING_TO_DO(29), \
	/* THM_JUMP24 */ NOTHING_TO_DO(30), \
	/* PREL31 */ NOTHING_TO_DO(42), \
	/* THM_JUMP19 */ NOTHING_TO_DO(51)
/* clang-format on */

/*
 * An import is an ARM function to the linker, which then gets either kind of caller
 * there. As a Thumb one, it would set the low bit of an imported variable's address.
 */
#define VENEER_MODE ".arm; "
#define VENEER(name) \
	".type " name ", %function; ldr pc, [pc, #-4]; .long " name "; .thumb"
#define VENEER_TO_CODE(name) ".thumb; ldr.w pc, [pc]; .long " name

static __always_inline void publish_code(unsigned long start, size_t size)
{
	for (unsigned long at = start; at < start + size; at += BS_CACHE_LINE)
		bs_publish_code(at);
	bs_refetch();
}

#endif
