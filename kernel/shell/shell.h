/* SPDX-License-Identifier: MIT */
#ifndef KERNEL_SHELL_SHELL_H
#define KERNEL_SHELL_SHELL_H

#include <kernel/fs/fs.h>

#define LINE_MAX 4096

struct command {
	const char *name, *usage, *summary;
	/* @args ends with NULL. Returns 0, or -1 with the cause in @error. */
	int (*run)(char **args, struct bs_out *out, struct bs_error *error);
};

#define DEFINE_COMMAND(name, usage, summary)        \
	TABLE_ENTRY(const struct command, commands, \
		    command_##name) = { #name, usage, summary, do_##name }

extern struct node *shell_directory;

/* What cat does. */
int read_files(char **paths, struct bs_out *out, struct bs_error *error);

/* NULL if there is none. */
struct node *init_script(void);
void run_init_script(void);
void __noreturn run_shell(void);

/* Sleeps, and returns false if Ctrl-C ended that. */
bool shell_sleep(u64 ns);
/* For an endless file: the same at a prompt, but false where no one can type. */
bool shell_wait_for_more(unsigned int ms);

/* Reads a line from the console, with editing. Returns false for Ctrl-D. */
bool edit_line(char line[LINE_MAX], const char *prompt);

#endif
