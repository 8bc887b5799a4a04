// SPDX-License-Identifier: MIT
#include <errno.h>

#include <tools/lib/array.h>
#include <tools/lib/code.h>
#include <tools/lib/hidden_errors.h>
#include <tools/lib/pools.h>

#define LAST_ERRNO EHWPOISON
#define MAX_TABLE_SIZE 4096
#define MAX_NESTING 8 /* of untraced calls */

struct file {
	const char *name;
	u32 errors; /* in its static data */
};

struct finder {
	const struct image *image;
	ARRAY(struct file) files;
	struct facts {
		bool is_traced, is_read;
		u32 errors;
	} * facts;
};

struct callees {
	ARRAY(const struct function *) list;
};

static u32 errors_in(const struct image *image, const u8 *bytes, size_t size,
		     size_t width)
{
	u32 errors = 0;

	for (size_t at = 0; at + width <= size; at += width) {
		s32 number = width == 1 ? (s8)bytes[at] :
					  (s32)image_word(image, bytes + at);

		if (number < -1 && number >= -LAST_ERRNO)
			errors |= BS_ERROR_BIT(number);
	}
	return errors;
}

/* GCC makes a table, of bytes if they will do, from a switch that only picks a number. */
static void read_tables(struct finder *f)
{
	const char *name, *file = NULL;
	GElf_Sym symbol;

	for (int i = 0; (name = image_nth_symbol(f->image, i, &symbol)) &&
			GELF_ST_BIND(symbol.st_info) == STB_LOCAL;
	     i++) {
		const u8 *bytes;
		u32 errors;

		if (GELF_ST_TYPE(symbol.st_info) == STT_FILE)
			file = name;
		if (GELF_ST_TYPE(symbol.st_info) != STT_OBJECT || !file ||
		    symbol.st_size > MAX_TABLE_SIZE)
			continue;
		bytes = image_find_bytes(f->image, symbol.st_value,
					 symbol.st_size);
		errors = bytes ? errors_in(f->image, bytes, symbol.st_size,
					   strstr(name, "CSWTCH") ? 1 : 4) :
				 0;
		if (errors)
			*APPEND(f->files) = (struct file){ file, errors };
	}
}

static u32 errors_in_tables(const struct finder *f,
			    const struct function *function)
{
	Dwarf_Die unit = function->unit;
	const char *path = function->debug ? dwarf_diename(&unit) : NULL;
	u32 errors = 0;

	EACH(file, f->files)
		if (path && !strcmp(file->name, basename(path)))
			errors |= file->errors;
	return errors;
}

static void note_callee(void *callees, const struct function *callee)
{
	*APPEND(((struct callees *)callees)->list) = callee;
}

static const u32 *signature_of(const struct function *function)
{
	return pooled_types(NULL) + function->signature;
}

/* A trace shows an untraced callee no more than one that was inlined. */
static u32 errors_of(struct finder *f, const struct function *function,
		     int nesting)
{
	struct facts *facts = &f->facts[function - f->image->functions];
	struct callees callees = { 0 };

	if (facts->is_read || nesting > MAX_NESTING)
		return facts->errors;
	facts->is_read = true;
	facts->errors = own_errors(f->image, function) |
			errors_in_tables(f, function);
	for_each_callee(f->image, function, note_callee, &callees);
	EACH(callee, callees.list) {
		enum bs_kind kind = BS_TYPE_KIND(*signature_of(*callee));

		if (!f->facts[*callee - f->image->functions].is_traced &&
		    (kind == BS_KIND_SIGNED || kind == BS_KIND_RAW) &&
		    strncmp((*callee)->name, "bs_", 3) != 0)
			facts->errors |= errors_of(f, *callee, nesting + 1);
	}
	free(callees.list.at);
	return facts->errors;
}

static void set_errors(struct function *function, u32 errors)
{
	const u32 *signature = signature_of(function);
	size_t count = 2 + 2 * BS_TYPE_SLOT(*signature);
	u32 words[2 + 2 * BS_MAX_ARGS];

	memcpy(words, signature - 1, count * sizeof(*words));
	words[0] = errors;
	function->signature = intern_types(words, count) + 1;
}

void add_hidden_errors(struct image *image)
{
	struct finder f = { image, .facts = calloc(image->nr_functions + 1,
						   sizeof(*f.facts)) };

	read_tables(&f);
	for (size_t i = 0; i < image->nr_sites; i++)
		f.facts[image->sites[i].function - image->functions].is_traced =
			true;
	for (size_t i = 0; !image->nr_sites && i < image->nr_functions; i++)
		f.facts[i].is_traced = find_hook(image, &image->functions[i]) ==
				       HOOK;
	for (size_t i = 0; i < image->nr_functions; i++) {
		struct function *function = &image->functions[i];

		if (f.facts[i].is_traced &&
		    BS_TYPE_KIND(*signature_of(function)) != BS_KIND_RAW)
			set_errors(function, errors_of(&f, function, 0));
	}
	free(f.files.at);
	free(f.facts);
}
