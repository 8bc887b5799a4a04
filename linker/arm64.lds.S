/* SPDX-License-Identifier: MIT */
#include <linker/sections.h>

ENTRY(_start)

SECTIONS
{
	. = 0x40200000;
	TEXT(, )
	DATA()
	INIT()
	TABLES_AND_BSS
	NOTES
	image_size = bs_image_end - bs_image_start;
}
