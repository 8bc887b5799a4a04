// SPDX-License-Identifier: MIT
#include <dwarf.h>
#include <errno.h>

#include <tools/lib/array.h>
#include <tools/lib/code.h>
#include <tools/lib/hidden_errors.h>
#include <tools/lib/pools.h>

#define LAST_ERRNO EHWPOISON
#define MAX_TABLE_SIZE 4096
#define MAX_NESTING 8 /* of untraced calls */

struct finder {
	const struct image *image;
	struct facts {
		bool is_traced, is_read;
		u32 errors;
	} * facts;
};

struct callees {
	ARRAY(const struct function *) list;
};

/* clang gives an index into a table of addresses. */
static bool find_address(Dwarf_Die *variable, Dwarf_Addr *address)
{
	Dwarf_Attribute location, entry;
	size_t count;
	Dwarf_Op *op;

	if (dwarf_getlocation(dwarf_attr(variable, DW_AT_location, &location),
			      &op, &count) ||
	    count != 1)
		return false;
	*address = op->number;
	return op->atom == DW_OP_addr ||
	       (op->atom == DW_OP_addrx &&
		!dwarf_getlocation_attr(&location, op, &entry) &&
		!dwarf_formaddr(&entry, address));
}

static u32 errors_in_variable(const struct image *image, Dwarf_Die *variable)
{
	Dwarf_Attribute attribute;
	const u8 *bytes = NULL;
	Dwarf_Word size = 0;
	Dwarf_Addr address;
	Dwarf_Die type;
	u32 errors = 0;

	if (find_address(variable, &address) &&
	    dwarf_formref_die(dwarf_attr(variable, DW_AT_type, &attribute),
			      &type) &&
	    !dwarf_aggregate_size(&type, &size) && size <= MAX_TABLE_SIZE)
		bytes = image_find_bytes(image, address, size);
	for (size_t at = 0; bytes && at + 4 <= size; at += 4) {
		s32 number = (s32)image_word(image, bytes + at);

		if (number < -1 && number >= -LAST_ERRNO)
			errors |= BS_ERROR_BIT(number);
	}
	return errors;
}

u32 errors_in_statics(const struct image *image, Dwarf_Die *scope)
{
	Dwarf_Die child;
	u32 errors = 0;

	for (int end = dwarf_child(scope, &child); !end;
	     end = dwarf_siblingof(&child, &child))
		if (dwarf_tag(&child) == DW_TAG_variable)
			errors |= errors_in_variable(image, &child);
		else if (dwarf_tag(&child) == DW_TAG_lexical_block)
			errors |= errors_in_statics(image, &child);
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
			function->static_errors;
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
	free(f.facts);
}
