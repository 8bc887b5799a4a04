/* SPDX-License-Identifier: MIT */
/* A function's return type, and where its arguments are, from its DIE. */
#ifndef TOOLS_LIB_SIGNATURES_H
#define TOOLS_LIB_SIGNATURES_H

#include <tools/lib/image.h>

/* These pool it. @producer is its unit's. */
u32 read_signature(const struct image *image, const char *producer,
		   struct function *function, Dwarf_Die *die, Dwarf_Addr entry,
		   bool clone);
/* For a clone that has no DIE. */
u32 bare_signature(const struct image *image, const struct function *function);
/* The value of one of @die's attributes. */
Dwarf_Word die_number(Dwarf_Die *die, unsigned int name);

#endif
