/* SPDX-License-Identifier: MIT */
/* What a trace does not show of a function's errors: where else it can get one, and whose it passes on. */
#ifndef TOOLS_LIB_ERROR_FACTS_H
#define TOOLS_LIB_ERROR_FACTS_H

#include <tools/lib/flow/listing.h>

/* Completes each traced function's signature. */
void add_error_facts(const struct listing *listing);
/* bs_callee_bit() of the functions whose error untraced code behind a pointer can ignore. */
u32 find_dropped_errors(const struct listing *listing);

/* For a module's link: prints, as C, what it needs to know of @program's untraced code. */
void print_dropped_errors(const struct listing *program, char *const *imports);

#endif
