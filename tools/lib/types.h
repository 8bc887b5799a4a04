/* SPDX-License-Identifier: MIT */
/* Finds each function's DIE and unit. */
#ifndef TOOLS_LIB_TYPES_H
#define TOOLS_LIB_TYPES_H

#include <tools/lib/image.h>

/* Pools each function's signature, and notes how it was compiled. */
void read_types(struct image *image);

#endif
