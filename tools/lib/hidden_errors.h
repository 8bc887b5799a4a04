/* SPDX-License-Identifier: MIT */
/* Errors that a function can come by with no traced call, though they are not among its constants. */
#ifndef TOOLS_LIB_HIDDEN_ERRORS_H
#define TOOLS_LIB_HIDDEN_ERRORS_H

#include <tools/lib/image.h>

/* Adds them to each signature's own errors, once the types and any sites are read. */
void add_hidden_errors(struct image *image);

#endif
