/* SPDX-License-Identifier: MIT */
/* A guest's memory, as a raw image or an ELF core has it. None of it is trusted. */
#ifndef BOOTSCOPE_INPUT_MEMORY_H
#define BOOTSCOPE_INPUT_MEMORY_H

#include <tools/lib/array.h>
#include <tools/lib/output.h>

struct segment {
	u64 address, offset, size;
	u64 whole_size; /* more than that, if the file is cut short */
};

struct registers {
	u64 pc, sp;
};

struct memory {
	const u8 *bytes;
	size_t size;
	bool is_mapped; /* from a file, so that what has been read can be let go */
	size_t bytes_read; /* since then */
	bool is_core, is_program, is_cut_short;
	ARRAY(struct segment) segments;
	ARRAY(struct registers) cpus;
	u64 bias; /* from the guest's addresses to the segments' */
};

void memory_open(struct memory *memory, const u8 *bytes, size_t size,
		 bool is_mapped);
void memory_close(struct memory *memory);
/* The next place in the file, from @from, that holds @text; or NULL. */
const u8 *memory_find(struct memory *memory, const u8 *from, const void *text,
		      size_t size);
/* Takes it that the guest knew the byte at @offset in the file by @address. */
void memory_place(struct memory *memory, u64 offset, u64 address);
/* Clears @to and returns false if the image lacks any of it. */
bool memory_read(struct memory *memory, u64 address, void *to, size_t size);

/* Whether it would have held that, had the file been whole. */
bool memory_lost(const struct memory *memory, u64 address, size_t size);

#endif
