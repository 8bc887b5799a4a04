/* SPDX-License-Identifier: MIT */
#include <linker/sections.h>

ENTRY(_start)

/* With no __global_pointer$ here, the linker makes no use of gp. */
SECTIONS
{
	. = 0x80200000;
	TEXT(, )
	DATA()
	INIT()
	TABLES_AND_BSS
	NOTES
	image_size = bs_image_end - bs_image_start;
}
