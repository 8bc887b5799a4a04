/* SPDX-License-Identifier: MIT */
/* The dynamic debug query language. Builds for the guest and for the host. */
#ifndef TRACE_QUERY_H
#define TRACE_QUERY_H

#include <lib/text.h>

/* The flags' letters, in the order of their BS_KEY_* bits. */
#define BS_FLAG_LETTERS "pTmfslt"

/* One command. A NULL pattern matches anything. */
struct bs_query {
	const char *function, *file, *module, *format, *class;
	unsigned int first_line, last_line;
	unsigned int keep, set; /* flags = flags & keep | set */
};

struct bs_debug_site {
	const char *function, *file, *module, *format;
	const char *class; /* NULL if it has none */
	unsigned int line;
};

/*
 * Parses the next command at *@text, which it overwrites and moves past it.
 * Returns 1, or 0 if there is none, or -1 with the bad word in @error.
 */
int bs_parse_query(char **text, struct bs_query *query, struct bs_error *error);
bool bs_query_matches(const struct bs_query *query,
		      const struct bs_debug_site *site);

#endif
