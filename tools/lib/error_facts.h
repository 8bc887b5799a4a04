/* SPDX-License-Identifier: MIT */
/* What a trace does not show of a function's errors: where else it can get one, and whose it passes on. */
#ifndef TOOLS_LIB_ERROR_FACTS_H
#define TOOLS_LIB_ERROR_FACTS_H

#include <tools/lib/image.h>

/* BS_ERROR_BIT() of each in the static variables of a function's DIE. */
u32 errors_in_statics(const struct image *image, Dwarf_Die *scope);
/* Adds them all to each signature's own errors, once the types and any sites are read. */
void add_error_facts(struct image *image);

/* For a module's link: prints, as C, what it needs to know of @program's untraced code. */
void print_dropped_errors(struct image *program, char *const *imports);

#endif
