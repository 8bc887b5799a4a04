/* SPDX-License-Identifier: MIT */
/*
 * A .ko file is a linked image that has kept its relocations. What it imports has
 * a slot in .imports, with a veneer for branches to take. This also builds for the host.
 */
#ifndef KERNEL_MODULE_ELF_H
#define KERNEL_MODULE_ELF_H

#include <lib/text.h>

enum relocation_base {
	UNMOVED, /* relative to the module itself, or a branch to a veneer */
	FROM_ZERO,
	FROM_PLACE,
	FROM_PAGE, /* between the pages of 4 KiB */
	FROM_TOC,
	THE_TOC, /* itself, whatever the symbol */
	FROM_PARTNER, /* the value of the relocation at its symbol */
};

/* One field that a relocation fills. A type that fills several has a row for each. */
struct relocation {
	u16 type;
	u8 base;
	u8 size; /* of the word that holds the field; 0 ends the table */
	u8 bits, at; /* the field, in that word */
	u8 shift; /* of the value, to the right */
	u8 reach; /* bits that the value must fit in, with its sign; or 0 */
	u16 round; /* added first, where a lower part is signed */
	u8 skip; /* bytes to that word */
};

#define WHOLE_WORD(type, base, size, reach)                     \
	{                                                       \
		type, base, size, 8 * (size), 0, 0, reach, 0, 0 \
	}
#define NOTHING_TO_DO(type)                        \
	{                                          \
		type, UNMOVED, 1, 0, 0, 0, 0, 0, 0 \
	}

/* <asm/module.h> has each machine's. */
struct module_machine {
	unsigned int number, word_size;
	bool big_endian;
	const struct relocation *relocations;
};

struct module_file {
	const struct module_machine *machine;
	const u8 *bytes;
	size_t size;
	/* From module_open(): */
	u64 start; /* as it was linked */
	size_t stored_size, whole_size; /* without .bss, and with it */
	size_t head; /* the offset of struct module_head */
	const char *name, *build_id;
	u64 sections;
	unsigned int nr_sections, imports, messages;
};

/* Where a module goes. */
struct placement {
	u8 *memory; /* cleared, and of stored_size bytes at least */
	u64 address;
	u64 messages_address; /* of the copy whose message sites are used */
	u64 toc;
	/* 0 for what nothing exports. */
	u64 (*find)(const struct placement *placement, const char *symbol);
};

/* Both give 0, or -1 with the cause in @error. */
int module_open(struct module_file *file, struct bs_error *error);
int module_place(const struct module_file *file,
		 const struct placement *placement, struct bs_error *error);

#endif
