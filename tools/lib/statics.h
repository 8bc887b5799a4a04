/* SPDX-License-Identifier: MIT */
/* Static variables, as the debug information has them. */
#ifndef TOOLS_LIB_STATICS_H
#define TOOLS_LIB_STATICS_H

#include <tools/lib/array.h>
#include <tools/lib/image.h>

struct static_variable {
	u64 address, size;
};

typedef ARRAY(struct static_variable) statics_t;

/* BS_ERROR_BIT() of each in the static variables of a function's DIE. */
u32 errors_in_statics(const struct image *image, Dwarf_Die *scope);
/* The volatile numbers that only @unit's code can name. To be freed. */
statics_t private_volatiles(Dwarf_Die *unit);

#endif
