/* SPDX-License-Identifier: MIT */
/* Each function's return type and register arguments, from DWARF. */
#ifndef TOOLS_LIB_TYPES_H
#define TOOLS_LIB_TYPES_H

#include <tools/lib/image.h>

/* Pools each function's signature. @arg_regs are DWARF's numbers, in the ABI's order. */
void read_types(struct image *image, const unsigned int *arg_regs,
		unsigned int nr_arg_regs);

#endif
