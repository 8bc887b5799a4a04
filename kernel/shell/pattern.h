/* SPDX-License-Identifier: MIT */
/* grep's regular expressions, which have no groups. It also builds for the host. */
#ifndef KERNEL_SHELL_PATTERN_H
#define KERNEL_SHELL_PATTERN_H

#include <lib/text.h>

struct pattern {
	const char *text;
	bool is_extended, is_fixed, ignores_case;
};

/* Returns 0, or -1 for what it cannot match. */
int check_pattern(const struct pattern *pattern, struct bs_error *error);
bool pattern_is_in(const struct pattern *pattern, struct bs_span line);

#endif
