/* SPDX-License-Identifier: MIT */
/* Loadable modules. Like the files, they are for the init thread alone. */
#ifndef KERNEL_MODULE_MODULE_H
#define KERNEL_MODULE_MODULE_H

#include <kernel/kernel.h>
#include <kernel/module/elf.h>
#include <kernel/module/head.h>

#define MODULES_DIRECTORY "/lib/modules"
#define MODULE_NAME_SIZE 56

/* One time that a module was loaded, which lasts for as long as the trace mentions it. */
struct stay {
	u64 trace[BS_MODULE_SIZE / 8];
	struct stay *next;
	struct module_copy *copy;
	u8 *memory;
	size_t size;
	bool is_over;
};

/* All the stays of one file share it: see bs_add_module(). */
struct module_copy {
	char name[MODULE_NAME_SIZE];
	u32 file_sum;
	u8 *memory;
	size_t size;
	unsigned int users;
	bool has_run;
	int result; /* of its init, the last time */
};

/* stays.c. Loads it, and has it traced; NULL with the cause in @error. */
struct stay *load_stay(const struct module_file *file,
		       struct placement *placement, struct bs_error *error);
void end_stay(struct stay *stay);

/* params.c. What the command line has for @name, and then @args: each ends in a 0, and all in two. */
char *gather_module_args(const char *name, char **args);
int apply_module_args(const char *name, const struct module_head *head,
		      char *args, struct bs_error *error);
/* For NAME.PARAMETER on the command line. False if @word is not of that form. */
bool take_module_param(char *word);
/* Whether /lib/modules has it; or for NULL, any. */
bool is_module_offered(const char *name);
/* Copies @text, with _ for each -. */
void spell_module_name(char name[MODULE_NAME_SIZE], struct bs_span text);

#endif
