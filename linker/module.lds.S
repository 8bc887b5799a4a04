/* SPDX-License-Identifier: MIT */
/* A module, on any machine. The address is only one to start from. */
#include <linker/sections.h>

ENTRY(__module_head)

PHDRS
{
	image PT_LOAD FLAGS(7);
}

#define INITCALLS(level) KEEP(*(.table.initcalls_##level))

SECTIONS
{
	. = 0x100000;
	.text : {
		bs_image_start = .;
		KEEP(*(.text..bs_stubs.reserve))
		*(.text .text.[!.]* .init.text .init.text.* .sfpr)
		KEEP(*(.text..bs_stubs.text))
		KEEP(*(.text..bs_stubs.init))
		PROVIDE(bs_use_patched_sites = .);
		PROVIDE(bs_site_stubs = .);
		/* A symbol in .imports would be taken for one, so this counts from here. */
		. = ALIGN(32);
		bs_veneers = .;
	} :image
	.imports : { KEEP(*(.imports)) }
	.rodata : ALIGN(4096) {
		*(.rodata .rodata.[!.]* .srodata .srodata.* .init.rodata)
		. = ALIGN(8);
		initcalls_start = .;
		INITCALL_LEVELS(INITCALLS)
		initcalls_end = .;
		TABLE(exitcalls)
		TABLE(module_params)
		TABLE(exports)
		TABLE(bs_events)
		TABLE(bs_classes)
	}
	.bs_messages : { *(.bs_messages) }
	.data : {
		KEYS
		*(.data .data.* .sdata .sdata.* .init.data)
	}
	.opd : {
		bs_descriptors_start = .;
		*(.opd)
		bs_descriptors_end = .;
	}
	.got : ALIGN(256) { *(.got .got.plt .toc) }
	.bs_tables : ALIGN(8) { KEEP(*(.rodata..bs_tables)) }
	.bss : {
		*(.bss .bss.* .sbss .sbss.* COMMON)
		bs_image_end = .;
	}
	.modinfo 0 (INFO) : { KEEP(*(.modinfo)) }
	NOTES
}
