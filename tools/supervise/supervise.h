/* SPDX-License-Identifier: MIT */
#ifndef SUPERVISE_H
#define SUPERVISE_H

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

/* Looks for a text in a stream. The text's first character must not recur in it. */
struct matcher {
	const char *text;
	size_t matched;
};

static inline bool completes(struct matcher *matcher, char c)
{
	const char *text = matcher->text;

	matcher->matched = c == text[matcher->matched] ? matcher->matched + 1 :
							 c == text[0];
	if (text[matcher->matched])
		return false;
	matcher->matched = 0;
	return true;
}

/* The signal that ends the run, or 0. */
extern volatile sig_atomic_t stopped_by;

/* output.c: the last two return false once any output has been lost. */
void output_open(void);
bool output_write(const char *text, size_t size);
/* Also says why. */
bool output_check(void);

/* feed.c: returns what QEMU is to read instead of standard input. */
int start_feeder(void);
void watch_for_prompt(char c);

/* monitor.c: QEMU's machine protocol, on a socket pair that has no name. */

extern int monitor; /* -1 once QEMU has closed it */

/* Returns @command with the arguments that attach the monitor. */
char **monitor_open(char **command);
void monitor_started(void);
/* Safe in a signal handler. */
void monitor_send(const char *json);
/* Reads what has arrived, and returns whether the machine was reset. */
bool monitor_read(void);
/* Writes the guest's memory to @file as an ELF core, with holes for its zeros. */
bool monitor_save_core(int file);
/* The same for one range, as it is, from *@size on in @file. */
bool monitor_save_memory(uint64_t start, uint64_t length, int file,
			 off_t *size);
/* What a command of the human monitor prints, as JSON has it, to be freed; or NULL. */
char *monitor_ask(const char *command);

/* loongarch.c: in place of monitor_save_core(). */
bool save_loongarch_core(int file);

#endif
