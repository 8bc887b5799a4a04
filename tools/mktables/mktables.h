/* SPDX-License-Identifier: MIT */
/* The build step that reads a linked image and writes trace/format/tables.h's tables. */
#ifndef MKTABLES_H
#define MKTABLES_H

#include <elfutils/libdw.h>
#include <err.h>
#include <gelf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <trace/format/record.h>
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

/* Each architecture defines one, in arch/<a>/trace/host.c. */
extern const struct arch {
	/* What the compiler leaves at a patch site, and how far in at most. */
	const u8 *nops;
	size_t nops_size;
	unsigned int max_site_offset;

	/* DWARF numbers; the arguments' are in struct bs_regs's order. */
	unsigned int nr_arg_regs, arg_regs[BS_MAX_ARGS];
	unsigned int sp_reg, fp_reg;

	/*
	 * The frame chain, for code without CFI. If it is a back chain, it is
	 * also used wherever CFI shows that the frame is complete.
	 */
	struct bs_unwind_rule chain;

	/*
	 * Optional. Prints more assembly after the tables. The image is linked
	 * again until the output stays the same, and the first link has no
	 * image to look at: @image->elf is NULL.
	 */
	void (*emit)(const struct image *image);

	/*
	 * Optional. Refuses a site of the final image that is out of reach, and
	 * may rewrite its @code into the form that it has while off.
	 */
	void (*finish_site)(const struct image *image, const struct site *site,
			    u8 *code);
} arch;

/* image.c. All of these exit with a message instead of failing. */
void image_open(struct image *image, const char *path, bool writable);
u64 image_symbol(const struct image *image, const char *name);
u8 *image_bytes(const struct image *image, u64 address, size_t size);
u64 *image_section_words(const struct image *image, const char *name,
			 size_t *count);
struct function *image_function(const struct image *image, u64 address);
void *grow(void *array, size_t count, size_t size);

/* emit.c */
void emit_label(const char *name);
void emit_words(const u32 *words, size_t count);
void emit_count(const char *name, size_t count);
void emit_pools(void);

/* pools.c. The contents last until more is added; @size, in bytes, may be NULL. */
u32 intern_name(const char *name);
u32 intern_types(const u32 *words, size_t count);
const char *pooled_names(size_t *size);
const u32 *pooled_types(size_t *size);
struct bs_symbol function_symbol(const struct image *image,
				 const struct function *function);

void read_types(struct image *image);
void emit_unwind_rules(const struct image *image);
void emit_jumps(const struct image *image);
void emit_debug_sites(const struct image *image);

#endif
