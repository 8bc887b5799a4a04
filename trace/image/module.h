/* SPDX-License-Identifier: MIT */
/* A module: an image that comes and goes. */
#ifndef TRACE_IMAGE_MODULE_H
#define TRACE_IMAGE_MODULE_H

#include <trace/format/anchor.h>
#include <trace/image/image.h>

#define BS_MODULE_VENEER_SIZE 32

/* What is linked into each: see module_tables.c. */
struct bs_module_tables {
	struct bs_image image; /* but for the counts */
	const char *end;
	const u32 *nr_symbols, *nr_sites, *nr_rules, *nr_large_frames,
		*nr_debug_functions, *nr_debug_files;
	const struct bs_event_type_info *events, *events_end;
	const struct bs_class_map *classes, *classes_end;
	const char *descriptors, *descriptors_end;
	const char *veneers; /* to each trampoline, in the hooks' order */
	const u32 *stubs; /* where an architecture has them */
};

struct bs_module {
	struct bs_image image;
	const struct bs_module_tables *tables; /* NULL once it has gone */
	u64 note[BS_MODULE_NOTE_WORDS];
	u64 records_before; /* of all CPUs, when it came */
	bool has_records; /* perhaps */
};

/* NULL for the program, or for a module that has gone. */
static __always_inline const struct bs_module_tables *bs_tables_of(
	const struct bs_image *image)
{
	return image->symtab.module ?
		       ((const struct bs_module *)image)->tables :
		       NULL;
}

#endif
