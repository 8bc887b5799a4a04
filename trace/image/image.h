/* SPDX-License-Identifier: MIT */
/* A loaded piece of code, and the tables that describe it. */
#ifndef TRACE_IMAGE_H
#define TRACE_IMAGE_H

#include <bootscope/control.h>
#include <trace/format/symbols.h>

/* Further bits of struct bs_site_state's sets. */
#define BS_SITE_TRIGGER BIT(BS_NR_SETS)
#define BS_SITE_GONE BIT(BS_NR_SETS + 1)
/* Only among the active sets: see bs_choose_threads(). */
#define BS_BY_THREAD BIT(BS_NR_SETS + 2)

/* A symbol's marks. */
#define BS_SYMBOL_GONE 1
#define BS_SYMBOL_DUMPED 2

struct bs_image {
	struct bs_symtab symtab; /* its range, life span, names and types */
	unsigned long start; /* where it runs; the tables count from here */
	u8 *symbol_marks;
	const u32 *sites;
	struct bs_site_state *site_states;
	struct bs_function *named; /* the sites, where there are no tables */
	const struct bs_unwind_rule *rules;
	const struct bs_large_frame *large_frames;
	const struct bs_jump *jumps;
	u32 *keys, *debug_keys_end, *keys_end;
	const u32 *debug_formats;
	const struct bs_debug_function *debug_functions;
	const struct bs_debug_file *debug_files;
	u32 nr_sites, nr_rules, nr_large_frames, nr_debug_functions,
		nr_debug_files;
};

#define bs_next_image(image) ((struct bs_image *)(image)->symtab.next)

/* Points @image at the tables that are linked with this code. */
void bs_describe_program(struct bs_image *image);
/* Of those from @first on, the live one that has @address. Failing that, @first. */
struct bs_image *bs_image_at(struct bs_image *first, unsigned long address);
const struct bs_symbol *bs_symbol_at(const struct bs_image *image,
				     unsigned long address);

/* The site of the function that @entry lies in, at most @slack bytes in; or -1. */
long bs_site_at(const struct bs_image *image, unsigned long entry,
		unsigned int slack);
const char *bs_site_name(const struct bs_image *image, u32 site);
struct bs_site_state *bs_site_state(const struct bs_image *image, u32 site);
/* The frame of the function at @address, or 0 if it is small or not known. */
u32 bs_large_frame(const struct bs_image *image, unsigned long address);

/* Whether the result may fill two registers: so for all beyond the program's code. */
bool bs_returns_pair(unsigned long address);

void bs_mark_gone(struct bs_image *image, unsigned long start,
		  unsigned long end, u64 now);
bool bs_is_gone(const struct bs_image *image, unsigned long address);

#endif
