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

/* What the debug information has for a function. */
enum debug { DEBUG_NONE, DEBUG_TERSE, DEBUG_LOST, DEBUG_TYPES };

struct function {
	const char *name; /* as the source has it */
	const char *symbol;
	const char *file; /* tells those of one name apart; else "" */
	u64 start, size;
	u32 signature;
	u32 static_errors; /* see errors_in_statics() */
	u32 frame; /* bytes of stack, if -fstack-usage has said */
	Dwarf_Die
		unit; /* that has its source lines, unless @debug is DEBUG_NONE */
	enum debug debug;
	u8 spare_arg_regs; /* how many of the last are known to bring it nothing */
	bool other_mode; /* Thumb: its symbol has the low bit set, but @start does not */
	bool is_naked;
	bool shares_name;
	bool returns_nothing, never_returns;
	bool keeps_frame; /* it was compiled with -fno-omit-frame-pointer */
	bool lost_hook; /* compiled with -pg, which the link's LTO was not given */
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
	unsigned int machine, word_size;
	bool big_endian;
	struct function *functions; /* by address */
	size_t nr_functions;
	struct site *sites; /* by address */
	size_t nr_sites;
};

/* These give NULL or false for what is not there. */
Elf_Scn *image_section(const struct image *image, const char *name,
		       GElf_Shdr *header);
const char *image_nth_symbol(const struct image *image, int index,
			     GElf_Sym *symbol);
bool image_find_symbol(const struct image *image, const char *name,
		       GElf_Sym *symbol);
u8 *image_find_bytes(const struct image *image, u64 address, size_t size);
/* The same, for what the program does not write to. */
const u8 *image_find_constant(const struct image *image, u64 address,
			      size_t size);
/* With ppc64's first ABI, a function's symbol or pointer is its descriptor, in this section. */
GElf_Shdr image_descriptors(const struct image *image);
u64 image_code_address(const struct image *image, const GElf_Shdr *descriptors,
		       u64 address);
/* The bit of a function's address that is no part of it, or 0. */
#define image_mode_bit(image) ((image)->machine == EM_ARM ? 1ULL : 0)
/* The note that a dump carries, less its header. */
const u8 *image_build_id(const struct image *image, size_t *size);
#define BUILD_ID_TEXT_SIZE 41
/* Its first 20 bytes in hex; empty if it has none. */
void spell_build_id(const struct image *image, char text[BUILD_ID_TEXT_SIZE]);

/* The rest exit with a message instead of failing. The first takes any ELF file. */
void image_read(struct image *image, const char *path, bool writable);
void image_open(struct image *image, const char *path, bool writable);
u64 image_symbol(const struct image *image, const char *name);
u8 *image_bytes(const struct image *image, u64 address, size_t size);
/* The 32-bit number that lies at @bytes, in the image's byte order. */
u32 image_word(const struct image *image, const u8 *bytes);
u64 *image_section_words(const struct image *image, const char *name,
			 size_t *count);
struct function *image_function(const struct image *image, u64 address);
/* The global one of that name; or NULL. */
const struct function *function_named(const struct image *image,
				      const char *name);
void *grow(void *array, size_t count, size_t size);

#endif
