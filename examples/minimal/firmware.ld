/* SPDX-License-Identifier: MIT */
ENTRY(reset)

INCLUDE memory.ld

SECTIONS
{
	.text : { KEEP(*(.reset)) *(.text .text.* .sfpr) } >ROM
	.rodata : { *(.rodata .rodata.* .srodata .srodata.*) } >ROM
	.opd (READONLY) : { *(.opd) } >ROM
	.got (READONLY) : { *(.got .got2 .got.plt .toc) } >ROM

	.data : ALIGN(8) {
		data_start = .;
		*(.data .data.* .sdata .sdata.*)
		INCLUDE bootscope.ld
		data_end = .;
	} >RAM AT>ROM
	data_in_rom = LOADADDR(.data);

	.bss : {
		bss_start = .;
		*(.bss .bss.* .sbss .sbss.*)
		bss_end = .;
		. = ALIGN(16) + 32K;
		stack_end = .;
	} >RAM

	/DISCARD/ : { *(.eh_frame .ARM.exidx* .note.gnu.property) }
}
