/* SPDX-License-Identifier: MIT */
/* The commands that read lines. Each is an output, which writes to the next. */
#ifndef KERNEL_SHELL_FILTERS_H
#define KERNEL_SHELL_FILTERS_H

#include <kernel/shell/pattern.h>
#include <kernel/shell/shell.h>

struct filter {
	struct bs_out in, *out;
	const struct filter_kind *kind;
	char **files; /* what is left of its arguments */
	u64 letters; /* the options that it was given */
	u64 number, lines, words, bytes, context;
	struct pattern pattern;
	char **last_lines;
	size_t size; /* of what is in @line */
	char line[2 * LINE_MAX];
};

/* For the command @args, to be closed. Or NULL, with the cause in @error. */
struct filter *open_filter(char **args, struct bs_out *out,
			   struct bs_error *error);
void close_filter(struct filter *filter, bool is_whole);

#endif
