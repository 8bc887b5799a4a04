/* SPDX-License-Identifier: MIT */
/* Messages, text and JSON. */
#ifndef TOOLS_LIB_OUTPUT_H
#define TOOLS_LIB_OUTPUT_H

#include <err.h>
#include <stdio.h>

#include <lib/text.h>

enum { EXIT_GUEST_FAILED = 1, EXIT_UNUSABLE = 2 };

/* About the file @name, unless that is NULL. */
void log_warn(const char *name, const char *format, ...) __printf(2, 3);
char *__printf(1, 2) text_of(const char *format, ...);
/* It lasts until the next call. */
struct bs_out *file_out(FILE *file);
/* A string, or null. */
void put_json(FILE *file, const char *text);
/* A comma, a key and such a string, on standard output. */
void put_member(const char *key, const char *text);

/* With its parents, as far as it can. */
void make_folder(const char *path);

enum style { PLAIN, BOLD, RED, GREEN };
const char *style(enum style which);

#endif
