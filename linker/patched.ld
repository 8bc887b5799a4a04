/* SPDX-License-Identifier: MIT */
/*
 * For patched sites, also INCLUDE this first in SECTIONS, before any address is
 * set. mktables reads these sections, and they are never loaded.
 */
.bs_sites 0 (INFO) : { KEEP(*(__patchable_function_entries .bs_sites_of_no_one_function)) }
.bs_jump_notes 0 (INFO) : { KEEP(*(.bs_jump_notes)) }
.bs_debug_notes 0 (INFO) : { KEEP(*(.bs_debug_notes)) }
/* The script has to define bs_image_end as well, after all that is loaded. */
