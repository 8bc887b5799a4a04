/* SPDX-License-Identifier: MIT */
/*
 * A reader for flattened device trees. fdt_open() checks the whole blob, so
 * nothing after it can run out of bounds. A node is an offset; a negative one
 * means none, and may be passed on to any function here.
 */
#ifndef BOOT_FDT_H
#define BOOT_FDT_H

#include <lib/base.h>

#define FDT_MAGIC 0xd00dfeed
#define FDT_MAX_SIZE (2U << 20)
#define FDT_MAX_DEPTH 32
#define FDT_ROOT 0

enum { FDT_BEGIN_NODE = 1, FDT_END_NODE, FDT_PROP, FDT_NOP, FDT_END = 9 };

/* The header's big-endian words. */
enum {
	FDT_H_MAGIC,
	FDT_H_SIZE,
	FDT_H_STRUCT,
	FDT_H_STRINGS,
	FDT_H_RESERVED,
	FDT_H_VERSION,
	FDT_H_COMPATIBLE_VERSION,
	FDT_H_BOOT_CPU,
	FDT_H_STRINGS_SIZE,
	FDT_H_STRUCT_SIZE,
	FDT_HEADER_WORDS
};

struct fdt {
	const u8 *blob, *nodes, *reserved;
	const char *strings;
	u32 size, nodes_size, strings_size, nr_reserved, root_end;
};

/* Returns NULL, or what is wrong. It reads at most @limit bytes. */
const char *fdt_open(struct fdt *fdt, const void *blob, size_t limit);

const char *fdt_name(const struct fdt *fdt, int node);
int fdt_child(const struct fdt *fdt, int node);
int fdt_sibling(const struct fdt *fdt, int node);
int fdt_parent(const struct fdt *fdt, int node);
/* The next node in the blob's order, at whatever depth. */
int fdt_next(const struct fdt *fdt, int node);
/*
 * The path may start with an alias, and ends at a colon. A component without a
 * unit address matches any.
 */
int fdt_path(const struct fdt *fdt, const char *path);
int fdt_by_phandle(const struct fdt *fdt, u32 phandle);

#define fdt_for_each_child(fdt, child, node)               \
	for (int child = fdt_child(fdt, node); child >= 0; \
	     child = fdt_sibling(fdt, child))

/* NULL if there is no such property; then *@size is 0. */
const void *fdt_property(const struct fdt *fdt, int node, const char *name,
			 u32 *size);
const char *fdt_string(const struct fdt *fdt, int node, const char *name);
/* A property of one or two cells. */
u64 fdt_number(const struct fdt *fdt, int node, const char *name, u64 absent);
/* Whether the string list @name holds one of @values, which spaces separate. */
bool fdt_lists(const struct fdt *fdt, int node, const char *name,
	       const char *values);
/* The bytes that an address and a size take on @bus; false if absurd. */
bool fdt_cells(const struct fdt *fdt, int bus, size_t *address, size_t *size);
/* Entry @index of "reg", in the parent's address space. */
bool fdt_reg(const struct fdt *fdt, int node, unsigned int index, u64 *address,
	     u64 *size);

#endif
