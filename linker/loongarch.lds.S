/* SPDX-License-Identifier: MIT */
#include <linker/sections.h>

ENTRY(_start)

PHDRS
{
	image PT_LOAD FLAGS(7);
}

/* QEMU has its device tree in the MiB below. */
SECTIONS
{
	. = 0x200000;
	TEXT(, )
	DATA()
	INIT()
	/* The stack's guard splits its huge page. Code in that would pay for the TLB's refills. */
	. = ALIGN(0x200000);
	TABLES_AND_BSS
	PERSISTENT(.)
	NOTES
}
