/* SPDX-License-Identifier: MIT */
#include <linker/sections.h>

ENTRY(_start)

/* With one segment, the loader knows the size and puts the device tree beyond it. */
PHDRS
{
	image PT_LOAD FLAGS(7);
}

SECTIONS
{
	PERSISTENT(0x280000)

	. = 0x400000;
	TEXT(*(.trap.text), )
	/* Only libgcc has a GOT. */
	DATA(.got : { *(.got2 .got) })
	INIT()
	TABLES_AND_BSS
	NOTES
}

ASSERT(bs_image_end <= 0x4000000, "the image ends beyond the 64 MiB that the loader maps for every CPU")
