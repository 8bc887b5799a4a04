/* SPDX-License-Identifier: MIT */
#include <linker/sections.h>

ENTRY(_start)

PHDRS
{
	image PT_LOAD FLAGS(7);
}

SECTIONS
{
	. = 0x40200000;
	TEXT(, )
	DATA()
	INIT()
	TABLES_AND_BSS
	/* U-Boot first loads the image at 0x40400000. */
	PERSISTENT(MAX(., 0x40500000))
	NOTES
	IMAGE_SIZE
}
