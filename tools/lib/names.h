/* SPDX-License-Identifier: MIT */
/* Functions' names as their source has them. */
#ifndef TOOLS_LIB_NAMES_H
#define TOOLS_LIB_NAMES_H

#include <tools/lib/image.h>

const char *source_name(const char *symbol);
/* Names each from its symbol, and leaves @file only where that is not enough. Reorders them. */
void name_functions(struct function *functions, size_t count);

#endif
