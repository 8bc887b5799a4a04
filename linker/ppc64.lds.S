/* SPDX-License-Identifier: MIT */
#include <linker/sections.h>

ENTRY(_start)

/* With one segment, the loader knows the size and puts the initrd beyond it. */
PHDRS
{
	image PT_LOAD FLAGS(7);
}

/* ld makes .sfpr, which saves registers for -Os, and .branch_lt, for far calls. */
SECTIONS
{
	/* The initrd and the firmware's own data follow the image. */
	PERSISTENT(0x280000)

	/* The loader adds 4 MiB to the load address, and enters there. */
	. = 0x400000;
	.entry : AT(0) { KEEP(*(.entry.text)) . = ALIGN(4096); } :image
	TEXT(*(.trap.text) KEEP(*(.text..bs_stubs.reserve)),
	     *(.sfpr) KEEP(*(.text..bs_stubs.text)))
	DATA(.opd : { *(.opd) } .got : ALIGN(256) { *(.got .toc) } .branch_lt : { *(.branch_lt) })
	INIT(KEEP(*(.text..bs_stubs.init)))
	TABLES_AND_BSS
	NOTES
}
