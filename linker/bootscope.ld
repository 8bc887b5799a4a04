/* SPDX-License-Identifier: MIT */
/*
 * The tracer's sections. INCLUDE this inside the output section that holds the
 * firmware's initialised data. A script that has no .text has to define
 * bs_image_start, where its code begins.
 */
PROVIDE(bs_image_start = ADDR(.text));
/* Only ppc64be asks for these. Its script must keep .opd a section of its own. */
PROVIDE(bs_descriptors_start = ADDR(.opd));
PROVIDE(bs_descriptors_end = ADDR(.opd) + SIZEOF(.opd));
. = ALIGN(8);
bs_build_id_start = .;
KEEP(*(.note.gnu.build-id))
bs_build_id_end = .;
. = ALIGN(8);
bs_events_start = .;
KEEP(*(.table.bs_events))
bs_events_end = .;
bs_classes_start = .;
KEEP(*(.table.bs_classes))
bs_classes_end = .;
bs_debug_notes_start = .;
KEEP(*(.bs_debug_notes))
bs_debug_notes_end = .;
bs_keys_start = .;
KEEP(*(.bs_debug_keys))
bs_debug_keys_end = .;
KEEP(*(.bs_keys))
bs_keys_end = .;
