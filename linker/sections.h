/* SPDX-License-Identifier: MIT */
/*
 * The sections of every machine's image, in order. A script in this folder
 * sets the address, and passes in what only its architecture has. The tracer's
 * sections have two dots, so that they can be placed, and need not be.
 */
#include <initcalls/levels.h>

/* clang-format off */
#define ROWS(name)							\
	name##_start = .;						\
	KEEP(*(.table.name))						\
	name##_end = .;

#define TABLE(name) . = ALIGN(8); ROWS(name)

/* With no gaps, as the levels are also read as one table. */
#define INITCALL_TABLE(level) ROWS(initcalls_##level)

#define KEYS								\
	. = ALIGN(4);							\
	bs_keys_start = .;						\
	KEEP(*(.bs_debug_keys))						\
	bs_debug_keys_end = .;						\
	KEEP(*(.bs_keys))						\
	bs_keys_end = .;

#define TEXT(after_trampolines, at_end)					\
	.text : {							\
		bs_image_start = .;					\
		KEEP(*(.head.text))					\
		*(.text..bs_trampolines)				\
		after_trampolines					\
		*(.text .text.[!.]*)					\
		at_end							\
		text_end = .;						\
	} :image

/* Emulators slow down on stores to a page that holds code, hence ALIGN. */
#define DATA(more)							\
	.rodata : ALIGN(4096) {						\
		*(.rodata .rodata.[!.]* .srodata .srodata.*)		\
		. = ALIGN(8);						\
		INITCALL_LEVELS(INITCALL_TABLE)				\
		TABLE(params)						\
		TABLE(module_params)					\
		TABLE(exitcalls)					\
		TABLE(exports)						\
		TABLE(files)						\
		TABLE(commands)						\
		TABLE(bs_events)					\
		TABLE(bs_classes)					\
		rodata_end = .;						\
		bs_build_id_start = .;					\
		KEEP(*(.note.gnu.build-id))				\
		bs_build_id_end = .;					\
	}								\
	.data : ALIGN(4096) {						\
		KEYS							\
		*(.data .data.* .sdata .sdata.*)			\
	}								\
	more

#define INIT(at_end)							\
	.init.text : ALIGN(4096) {					\
		init_start = .;						\
		*(.init.text .init.text.*)				\
		at_end							\
	} :image							\
	.init.data : ALIGN(4096) {					\
		*(.init.data .init.rodata)				\
	}								\
	. = ALIGN(4096);						\
	init_end = .;

/* The tables come late, so that adding them moves nothing they describe. */
#define TABLES_AND_BSS							\
	.bs_tables : ALIGN(4096) { KEEP(*(.rodata..bs_tables)) }	\
	.bss : ALIGN(4096) {						\
		bss_start = .;						\
		*(.bss .bss.* .sbss .sbss.* COMMON)			\
		. = ALIGN(64);						\
		bss_end = .;						\
		. = ALIGN(STACK_GUARD_SIZE);				\
		boot_guard_start = .;					\
		. += BOOT_GUARD_SIZE;					\
		boot_stack_start = .;					\
		. += THREAD_STACK_SIZE;					\
		boot_stack_end = .;					\
		*(.noinit)						\
		. = ALIGN(4096);					\
		bs_image_end = .;					\
	}

/* A loader clears what an ELF segment covers, so this is in none. */
#define PERSISTENT(address)						\
	.persistent address (NOLOAD) : {				\
		persistent_start = .;					\
		*(SORT_BY_ALIGNMENT(.persistent))			\
		. = ALIGN(4096);					\
		persistent_end = .;					\
	} :NONE

/*
 * For a raw image's header. U-Boot copies this much, over what persists if that is
 * counted. But a loader puts the initrd right after an image that is large enough.
 */
#define IMAGE_SIZE							\
	image_size = (bs_image_end - bs_image_start < 0x300000 ?	\
		      bs_image_end : persistent_end) - bs_image_start;

/* Read by mktables and never loaded. */
#define NOTES								\
	.bs_sites 0 (INFO) : {						\
		KEEP(*(__patchable_function_entries __mcount_loc))	\
	}								\
	.bs_jump_notes 0 (INFO) : { KEEP(*(.bs_jump_notes)) }		\
	.bs_debug_notes 0 (INFO) : { KEEP(*(.bs_debug_notes)) }		\
	/DISCARD/ : { *(.eh_frame .note.GNU-stack .note.gnu.*) }
/* clang-format on */
