/* SPDX-License-Identifier: MIT */
/* The example's script, with what a PIE and mktables need. */
ENTRY(reset)

INCLUDE memory.ld

SECTIONS
{
	INCLUDE notes.ld

	.text : { rom_start = .; KEEP(*(.reset)) *(.text .text.* .sfpr) } >ROM
	.rodata : { *(.rodata .rodata.* .srodata .srodata.*) } >ROM
	.rel.dyn : ALIGN(8) { relocations_start = .; *(.rel.*) } >ROM
	.rela.dyn : ALIGN(8) { *(.rela.*) relocations_end = .; } >ROM
	.got : { *(.got .got2 .got.plt .toc) } >ROM
	.opd : { *(.opd) } >ROM
	.dynamic : { *(.dynamic) } >ROM

	.data : ALIGN(8) {
		data_start = .;
		*(.data .data.* .sdata .sdata.*)
		INCLUDE bootscope.ld
		data_end = .;
	} >RAM AT>ROM
	data_in_rom = LOADADDR(.data);

	.bss : ALIGN(64K) {
		bss_start = .;
		*(.bss .bss.* .sbss .sbss.*)
		bss_end = .;
		. = ALIGN(16) + (DEFINED(stack_size) ? stack_size : 64K);
		stack_end = .;
		bs_image_end = .;
	} >RAM

	/DISCARD/ : { *(.eh_frame .note.gnu.property .interp) }
}
