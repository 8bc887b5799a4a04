// SPDX-License-Identifier: MIT
/* Not in the library: each module is linked with it, and these names are the module's own. */
#include <trace/image/descriptors.h>
#include <trace/image/module.h>

extern const struct bs_class_map bs_classes_start[], bs_classes_end[];
extern const char bs_image_end[], bs_veneers[];
extern const u32 bs_site_stubs[];

const struct bs_module_tables bs_module_tables = {
	.image = {
		.symtab = { .word_size = sizeof(long), .symbols = bs_symbols, .names = bs_names, .types = bs_types },
		.start = (unsigned long)bs_image_start,
		.symbol_marks = bs_symbol_marks,
		.sites = bs_sites,
		.site_states = bs_site_states,
		.rules = bs_unwind_rules,
		.large_frames = bs_large_frames,
		.jumps = bs_jumps,
		.keys = bs_keys_start,
		.debug_keys_end = bs_debug_keys_end,
		.keys_end = bs_keys_end,
		.debug_formats = bs_debug_formats,
		.debug_functions = bs_debug_functions,
		.debug_files = bs_debug_files,
	},
	.end = bs_image_end,
	.nr_symbols = &bs_nr_symbols,
	.nr_sites = &bs_nr_sites,
	.nr_rules = &bs_nr_unwind_rules,
	.nr_large_frames = &bs_nr_large_frames,
	.nr_debug_functions = &bs_nr_debug_functions,
	.nr_debug_files = &bs_nr_debug_files,
	.events = bs_events_start,
	.events_end = bs_events_end,
	.classes = bs_classes_start,
	.classes_end = bs_classes_end,
	.descriptors = bs_descriptors_start,
	.descriptors_end = bs_descriptors_end,
	.veneers = bs_veneers,
	.stubs = bs_site_stubs,
};
