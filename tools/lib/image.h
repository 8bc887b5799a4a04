/* SPDX-License-Identifier: MIT */
/* A linked ELF image: its functions and bytes. */
#ifndef TOOLS_LIB_IMAGE_H
#define TOOLS_LIB_IMAGE_H

#include <elfutils/libdw.h>
#include <err.h>
#include <gelf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <trace/format/tables.h>

struct function {
	const char *name;
	const char
		*file; /* of a static one whose name is not unique; else "" */
	u64 start, size;
	u32 signature;
	bool nested; /* takes a static chain, which trampolines do not keep */
};

struct site {
	u64 address;
	const struct function *function;
};

struct image {
	const char *path;
	int failure_status; /* to exit with */
	Elf *elf;
	Dwarf *dwarf;
	Elf_Data *symbols;
	size_t symbol_names; /* a section */
	u64 base; /* bs_image_start */
	unsigned int word_size;
	bool big_endian;
	struct function *functions; /* by address */
	size_t nr_functions;
	struct site *sites; /* by address */
	size_t nr_sites;
};

/* All of these exit with a message instead of failing. */
void image_open(struct image *image, const char *path, bool writable);
u64 image_symbol(const struct image *image, const char *name);
u8 *image_bytes(const struct image *image, u64 address, size_t size);
u64 *image_section_words(const struct image *image, const char *name,
			 size_t *count);
struct function *image_function(const struct image *image, u64 address);
void *grow(void *array, size_t count, size_t size);

#endif
