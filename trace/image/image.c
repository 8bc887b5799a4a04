// SPDX-License-Identifier: MIT
#include <trace/image/descriptors.h>
#include <trace/image/image.h>

void bs_describe_program(struct bs_image *image)
{
	struct bs_symtab *symtab = &image->symtab;

	if (image->named)
		image->named = (void *)((unsigned long)image->named -
					image->start +
					(unsigned long)bs_image_start);
	else
		image->nr_sites = bs_nr_sites;
	symtab->word_size = sizeof(long);
	symtab->symbols = bs_symbols;
	symtab->nr_symbols = bs_nr_symbols;
	symtab->names = bs_names;
	symtab->types = bs_types;
	if (bs_nr_symbols)
		symtab->size = bs_symbols[bs_nr_symbols - 1].start +
			       bs_symbols[bs_nr_symbols - 1].size;
	image->symbol_marks = bs_symbol_marks;
	image->sites = bs_sites;
	image->site_states = bs_site_states;
	image->rules = bs_unwind_rules;
	image->nr_rules = bs_nr_unwind_rules;
	image->large_frames = bs_large_frames;
	image->nr_large_frames = bs_nr_large_frames;
	image->jumps = bs_jumps;
	image->keys = bs_keys_start;
	image->debug_keys_end = bs_debug_keys_end;
	image->keys_end = bs_keys_end;
	image->debug_formats = bs_debug_formats;
	image->debug_functions = bs_debug_functions;
	image->nr_debug_functions = bs_nr_debug_functions;
	image->debug_files = bs_debug_files;
	image->nr_debug_files = bs_nr_debug_files;
	image->start = (unsigned long)bs_image_start;
}

struct bs_image *bs_image_at(struct bs_image *first, unsigned long address)
{
	for (struct bs_image *image = first; image;
	     image = bs_next_image(image))
		if (address - image->start < image->symtab.size &&
		    !image->symtab.died)
			return image;
	return first;
}

const struct bs_symbol *bs_symbol_at(const struct bs_image *image,
				     unsigned long address)
{
	return bs_find_symbol(&image->symtab,
			      address - image->start + image->symtab.base);
}

long bs_site_at(const struct bs_image *image, unsigned long entry,
		unsigned int slack)
{
	long site = image->nr_sites;

	if (!image->named)
		return bs_search(image->sites, site, sizeof(u32),
				 entry - image->start);
	while (site-- &&
	       entry - bs_find_code(image->named[site].address, false) > slack)
		;
	return site;
}

const char *bs_site_name(const struct bs_image *image, u32 site)
{
	const struct bs_symtab *symtab = &image->symtab;
	long symbol;

	if (image->named)
		return image->named[site].name;
	symbol = bs_search(symtab->symbols, symtab->nr_symbols,
			   sizeof(*symtab->symbols), image->sites[site]);
	return symtab->names + symtab->symbols[symbol].name;
}

struct bs_site_state *bs_site_state(const struct bs_image *image, u32 site)
{
	return image->named ? (void *)image->named[site].state :
			      &image->site_states[site];
}

u32 bs_large_frame(const struct bs_image *image, unsigned long address)
{
	const struct bs_large_frame *rows = image->large_frames;
	u32 offset = address - image->start;
	long i = bs_search(rows, image->nr_large_frames, sizeof(*rows), offset);

	return i >= 0 && offset - rows[i].start < rows[i].size ? rows[i].bytes :
								 0;
}

bool bs_returns_pair(unsigned long address)
{
	return bs_search(bs_pair_bounds, bs_nr_pair_bounds, sizeof(u32),
			 address - (unsigned long)bs_image_start) %
		       2 ==
	       0;
}

void bs_mark_gone(struct bs_image *image, unsigned long start,
		  unsigned long end, u64 now)
{
	struct bs_symtab *symtab = &image->symtab;

	for (u32 i = 0; i < symtab->nr_symbols; i++) {
		unsigned long first = image->start + symtab->symbols[i].start;

		if (first < end && first + symtab->symbols[i].size > start)
			image->symbol_marks[i] |= BS_SYMBOL_GONE;
	}
	for (u32 i = 0; !image->named && i < image->nr_sites; i++)
		if (image->start + image->sites[i] - start < end - start)
			image->site_states[i].sets = BS_SITE_GONE;
	if (start <= image->start && end >= image->start + symtab->size)
		symtab->died = now;
}

bool bs_is_gone(const struct bs_image *image, unsigned long address)
{
	const struct bs_symbol *symbol = bs_symbol_at(image, address);

	return symbol && image->symbol_marks[symbol - image->symtab.symbols] &
				 BS_SYMBOL_GONE;
}
