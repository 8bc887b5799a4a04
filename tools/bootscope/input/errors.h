/* SPDX-License-Identifier: MIT */
/* A firmware's own names for its errors, from a file such as its header. */
#ifndef TOOLS_BOOTSCOPE_INPUT_ERRORS_H
#define TOOLS_BOOTSCOPE_INPUT_ERRORS_H

#include <tools/lib/array.h>

struct error_names {
	struct error_name {
		char *functions; /* globs, or NULL for any */
		char *name;
		int error; /* negative */
	} * at;
	size_t count, room;
};

/* Exits if it cannot. */
void read_error_names(struct error_names *names, const char *path);

#endif
