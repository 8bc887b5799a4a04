// SPDX-License-Identifier: MIT
#include <dwarf.h>
#include <errno.h>

#include <tools/lib/statics.h>

#define LAST_ERRNO EHWPOISON
#define MAX_TABLE_SIZE 4096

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

/* 0 for a variable of any other type. */
static int size_if_volatile_number(Dwarf_Die *variable)
{
	Dwarf_Attribute attribute;
	Dwarf_Die type;

	return dwarf_formref_die(dwarf_attr(variable, DW_AT_type, &attribute),
				 &type) &&
			       dwarf_tag(&type) == DW_TAG_volatile_type &&
			       !dwarf_peel_type(&type, &type) &&
			       (dwarf_tag(&type) == DW_TAG_base_type ||
				dwarf_tag(&type) == DW_TAG_enumeration_type) ?
		       dwarf_bytesize(&type) :
		       0;
}

/* One that LTO has moved, or that was declared first, has its type in another DIE. */
statics_t private_volatiles(Dwarf_Die *unit)
{
	statics_t found = { 0 };
	Dwarf_Addr address;
	Dwarf_Die child;

	for (int end = dwarf_child(unit, &child); !end;
	     end = dwarf_siblingof(&child, &child))
		if (dwarf_tag(&child) == DW_TAG_variable &&
		    !dwarf_hasattr_integrate(&child, DW_AT_external) &&
		    size_if_volatile_number(&child) > 0 &&
		    find_address(&child, &address))
			*APPEND(found) = (struct static_variable){
				address, size_if_volatile_number(&child)
			};
	return found;
}
