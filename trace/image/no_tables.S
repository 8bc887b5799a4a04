/* SPDX-License-Identifier: MIT */
/* Empty tables for an image that mktables has not seen, and empty sections. */
	.section .rodata.bs_no_tables, "a"
	.balign	8
bs_no_tables:
	.irp	name, names, types, symbols, nr_symbols, sites, nr_sites, \
		unwind_rules, nr_unwind_rules, jumps, debug_formats, \
		debug_functions, nr_debug_functions, debug_files, \
		nr_debug_files, site_states, symbol_marks, site_stubs, \
		build_id_start, build_id_end, debug_notes_start, debug_notes_end, \
		keys_start, debug_keys_end, keys_end, large_frames, nr_large_frames, \
		pair_bounds, nr_pair_bounds
	.weak	bs_\name
bs_\name:
	.endr
	.zero	8
