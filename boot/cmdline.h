/* SPDX-License-Identifier: MIT */
/* Splitting a command line as Linux does. It also builds for the host. */
#ifndef BOOT_CMDLINE_H
#define BOOT_CMDLINE_H

#include <lib/base.h>

/*
 * Copies the next parameter to @word, which is as long as the line, without the
 * double quotes around it or its value. Returns false when there is none.
 */
bool cmdline_next(const char **line, char *word, bool *unclosed_quote);

/*
 * If @word is the parameter @name, returns what follows the name. '-' and '_'
 * are the same. A name that ends in '=' includes it, and one that starts with
 * "*." takes any module's name there.
 */
char *cmdline_match(char *word, const char *name);

#endif
