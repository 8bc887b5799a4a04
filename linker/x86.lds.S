/* SPDX-License-Identifier: MIT */
#include <linker/sections.h>

ENTRY(_start)

PHDRS
{
	image PT_LOAD FLAGS(7);
	note PT_NOTE;
}

SECTIONS
{
	. = 0x100000;
	TEXT(, )
	DATA(.note.Xen : { KEEP(*(.note.Xen)) } :image :note)
	INIT()
	TABLES_AND_BSS
	PERSISTENT(.)
	NOTES
}
