/* SPDX-License-Identifier: MIT */
#include <linker/sections.h>

ENTRY(_start)

SECTIONS
{
	. = 0x100000;
	TEXT(, )
	DATA(.note.Xen : { KEEP(*(.note.Xen)) })
	INIT()
	TABLES_AND_BSS
	NOTES
}
