/* SPDX-License-Identifier: MIT */
/* The shell's syntax. It also builds for the host. */
#ifndef KERNEL_SHELL_WORDS_H
#define KERNEL_SHELL_WORDS_H

#include <lib/text.h>

#define MAX_WORDS 256
#define MAX_PIPES 8

struct words {
	char *list[MAX_WORDS + 1]; /* each command ends with NULL */
	char **piped_to[MAX_PIPES]; /* the commands after the first */
	unsigned int nr_pipes;
	char *target; /* of > or >> */
	bool append;
};

/*
 * Splits the command at *@line, and moves past it and its semicolon. The words
 * go to @storage, which is one byte longer than the line. Returns 0 or -1.
 */
int split_words(const char **line, char *storage, struct words *words,
		struct bs_error *error);

#endif
