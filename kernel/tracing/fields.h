/* SPDX-License-Identifier: MIT */
/* An event's fields, as its format names them, and filters on them. It also builds for the host. */
#ifndef KERNEL_TRACING_FIELDS_H
#define KERNEL_TRACING_FIELDS_H

#include <lib/text.h>

struct field {
	struct bs_span name; /* empty if the format has no name= before it */
	struct bs_spec spec;
	unsigned int argument;
};

/* Begin with a cleared @field. False after the last. */
bool next_field(const char **format, struct field *field);
unsigned int field_size(const struct field *field);
bool field_is_signed(const struct field *field);

/* One that is about to be recorded. */
struct occurrence {
	const char *format;
	const u64 *args; /* NULL only checks the filter */
	const char *comm;
	u32 pid, cpu;
};

/* 1 or 0; or -1, with the cause in *@error and its place in *@filter. */
int run_filter(const char **filter, const struct occurrence *event,
	       const char **error);

#endif
