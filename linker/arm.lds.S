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
	/* U-Boot loads the image at 0x40400000. */
	PERSISTENT(MAX(., 0x40500000))
	NOTES
	image_file_size = ABSOLUTE(ALIGN(ADDR(.bs_tables) + SIZEOF(.bs_tables), 4) - bs_image_start);
	/* libgcc has tables for C++ exceptions, which name this. */
	/DISCARD/ : { *(.ARM.exidx* .ARM.extab*) }
	__aeabi_unwind_cpp_pr0 = 0;
}
