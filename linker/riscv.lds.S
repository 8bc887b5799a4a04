/* SPDX-License-Identifier: MIT */
#include <linker/sections.h>

ENTRY(_start)

PHDRS
{
	image PT_LOAD FLAGS(7);
}

/* With no __global_pointer$ here, the linker makes no use of gp. */
SECTIONS
{
	. = 0x80200000;
	TEXT(, )
	DATA()
	INIT()
	TABLES_AND_BSS
	PERSISTENT(.)
	NOTES
	IMAGE_SIZE
}
