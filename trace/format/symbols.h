/* SPDX-License-Identifier: MIT */
/* Names and types, from the tables of the images that are being read. */
#ifndef TRACE_SYMBOLS_H
#define TRACE_SYMBOLS_H

#include <lib/text.h>
#include <trace/format/tables.h>

/* What a reader needs of one image. The first in a list is the program itself. */
struct bs_symtab {
	const struct bs_symtab *next;
	u64 base; /* as records have it */
	u32 size;
	u64 born, died; /* counter values; @died is 0 while it is loaded */
	unsigned int word_size;
	u32 nr_symbols;
	const struct bs_symbol *symbols;
	const char *names;
	const u32 *types;
	const char *module; /* its name, unless it is the program */
};

/* In words: mktables puts the names right after them. */
static __always_inline u32 bs_count_types(const struct bs_symtab *image)
{
	return (const u32 *)image->names - image->types;
}

#define BS_NOW (~0ULL)

/*
 * The image that held a record's address at @time; for BS_NOW, the one that held it
 * last, as the newest come first. Failing that, the program.
 */
const struct bs_symtab *bs_symtab_at(const struct bs_symtab *images,
				     u32 recorded, u64 time);

/* The address whose low 32 bits a record holds. */
static __always_inline u64 bs_address(const struct bs_symtab *image,
				      u32 recorded)
{
	return image->base + (u32)(recorded - image->base);
}

const struct bs_symbol *bs_find_symbol(const struct bs_symtab *image,
				       u64 address);
/* The same, but it first tries the index in @hint, which may be any, and sets it. */
const struct bs_symbol *bs_find_symbol_near(const struct bs_symtab *image,
					    u64 address, u32 *hint);
/* Follows a name: " [module]", or nothing. */
void bs_print_module(struct bs_out *out, const struct bs_symtab *image);
void bs_print_name(struct bs_out *out, const struct bs_symtab *image,
		   u64 address);
/* name+0x4/0x30. Unless @exact, it follows a call, perhaps a function's last. */
void bs_print_location(struct bs_out *out, const struct bs_symtab *image,
		       u64 address, bool exact);

/* The signature of the function at @address, as tables.h lays it out. */
const u32 *bs_signature(const struct bs_symtab *image, u64 address);
/* Or NULL. */
const char *bs_enumerator(const struct bs_symtab *image, u32 type, u64 value);
void bs_print_value(struct bs_out *out, const struct bs_symtab *image, u32 type,
		    u64 value, bool hex);

static __always_inline bool bs_names_code(char extension)
{
	return extension == 's' || extension == 'S';
}

/* %ps, %pS or %pe. */
void bs_print_extended(struct bs_out *out, const struct bs_symtab *image,
		       char extension, u64 value);

#endif
