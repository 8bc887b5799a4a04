/* SPDX-License-Identifier: MIT */
#ifndef BOOTSCOPE_MODEL_LOAD_H
#define BOOTSCOPE_MODEL_LOAD_H

#include <tools/bootscope/input/errors.h>
#include <tools/bootscope/model/lines.h>

/* Which of a log's boots to read, and how. */
struct request {
	long number; /* from 1; 0 is the last */
	bool failed; /* rather the last that failed */
	bool net;
	struct elf_list *elves;
	const struct error_names *error_names;
};

/* Returns NULL, or what is wrong. */
const char *load_boot(FILE *log, const char *name,
		      const struct request *request, struct boot **boot);
/* Exits if it cannot. After the @is_last input, every ELF must have matched. */
struct boot *open_boot(const char *path, const struct request *request,
		       bool is_last);
void free_boot(struct boot *boot);

#endif
