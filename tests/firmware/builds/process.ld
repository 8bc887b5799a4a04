/* SPDX-License-Identifier: MIT */
/* A Linux process with code in three regions. It names no section of the tracer's, and has no orphan. */
ENTRY(reset)

SECTIONS
{
	INCLUDE notes.ld

	.low DEFINED(low) ? low : 0x200000 : { *(.low) }
	.text 0x400000 : { text_start = .; *(.text .text.* .sfpr .glink .plt .iplt) }
	. = ALIGN(64K);
	.glue : { *(.glue_7 .glue_7t .vfp11_veneer .v4_bx) }
	.ARM.exidx : { *(.ARM.exidx*) }
	.rodata : { *(.rodata .rodata.* .srodata .srodata.* .sdata2) }
	.note.gnu.property : { *(.note.gnu.property) }
	.rel.dyn : ALIGN(8) { relocations_start = .; *(.rel.*) }
	.rela.dyn : ALIGN(8) { *(.rela.*) relocations_end = .; }

	. = ALIGN(64K);
	.got : { *(.got .got2 .got.plt .igot.plt .toc .branch_lt) }
	.opd : { *(.opd) }
	.data : {
		*(.data .data.* .sdata .sdata.*)
		INCLUDE bootscope.ld
	}
	.bss : {
		*(.bss .bss.* .sbss .sbss.*)
		bs_image_end = .;
	}
	.high DEFINED(high) ? high : 0x800000 : { *(.high) }

	.debug_abbrev 0 : { *(.debug_abbrev) }
	.debug_addr 0 : { *(.debug_addr) }
	.debug_aranges 0 : { *(.debug_aranges) }
	.debug_frame 0 : { *(.debug_frame) }
	.debug_info 0 : { *(.debug_info) }
	.debug_line 0 : { *(.debug_line) }
	.debug_line_str 0 : { *(.debug_line_str) }
	.debug_loclists 0 : { *(.debug_loclists) }
	.debug_rnglists 0 : { *(.debug_rnglists) }
	.debug_str 0 : { *(.debug_str) }
	.ARM.attributes 0 : { *(.ARM.attributes) }
	.debug_str_offsets 0 : { *(.debug_str_offsets) }
	.riscv.attributes 0 : { *(.riscv.attributes) }
	.gnu.attributes 0 : { *(.gnu.attributes) }
	.symtab 0 : { *(.symtab) }
	.strtab 0 : { *(.strtab) }
	.shstrtab 0 : { *(.shstrtab) }
	/DISCARD/ : { *(.comment .eh_frame .interp .note.GNU-stack) }
}
