// SPDX-License-Identifier: MIT
#include <boot/fdt.h>
#include <lib/bytes.h>
#include <lib/text.h>

#define FDT_VERSION 17
#define RESERVATION_SIZE 16
#define PROP_HEADER_SIZE 12

static __always_inline u32 word(const u8 *base, size_t offset)
{
	return get_be32(base + offset);
}

/* The offset of the token after the one at @at. */
static __always_inline u64 skip_token(const struct fdt *fdt, u32 at)
{
	const char *name = (const char *)fdt->nodes + at + 4;

	switch (word(fdt->nodes, at)) {
	case FDT_BEGIN_NODE:
		return at + 4 +
		       ALIGN(bs_strnlen(name, fdt->nodes_size - at - 4) + 1, 4);
	case FDT_PROP:
		return at + PROP_HEADER_SIZE +
		       ALIGN((u64)word(fdt->nodes, at + 4), 4);
	default:
		return at + 4;
	}
}

static const char *check_nodes(struct fdt *fdt)
{
	int depth = 0;
	u64 at = 0;

	if (fdt->nodes_size < 4 || word(fdt->nodes, 0) != FDT_BEGIN_NODE)
		return "it has no root node";
	do {
		u32 token = word(fdt->nodes, at);

		if (token == FDT_BEGIN_NODE) {
			if (++depth > FDT_MAX_DEPTH)
				return "its nodes nest too deeply";
		} else if (token == FDT_END_NODE) {
			depth--;
		} else if (token == FDT_PROP) {
			if (at + PROP_HEADER_SIZE > fdt->nodes_size)
				return "a property is cut short";
			if (word(fdt->nodes, at + 8) >= fdt->strings_size)
				return "a property's name is outside the strings block";
		} else if (token != FDT_NOP) {
			return "its structure block has an unknown token";
		}
		at = skip_token(fdt, at);
		if (at + 4 > fdt->nodes_size)
			return "a node or property runs past the structure block";
	} while (depth);
	fdt->root_end = at;
	return NULL;
}

const char *fdt_open(struct fdt *fdt, const void *blob, size_t limit)
{
	u64 header[FDT_HEADER_WORDS], size, at;
	struct fdt tree = { .blob = blob };
	const char *problem;

	if (!blob || limit < FDT_HEADER_WORDS * 4UL)
		return "there is none";
	for (size_t i = 0; i < FDT_HEADER_WORDS; i++)
		header[i] = get_be(tree.blob + 4 * i, 4);
	size = header[FDT_H_SIZE];
	if (header[FDT_H_MAGIC] != FDT_MAGIC)
		return "its magic number is wrong";
	if (header[FDT_H_VERSION] < FDT_VERSION ||
	    header[FDT_H_COMPATIBLE_VERSION] > FDT_VERSION)
		return "it is not compatible with version 17";
	if (size > limit)
		return "it claims to be too large";
	if (header[FDT_H_STRUCT] + header[FDT_H_STRUCT_SIZE] > size ||
	    header[FDT_H_STRINGS] + header[FDT_H_STRINGS_SIZE] > size)
		return "a block lies outside it";

	tree.size = size;
	tree.nodes = tree.blob + header[FDT_H_STRUCT];
	tree.nodes_size = header[FDT_H_STRUCT_SIZE];
	tree.strings = (const char *)tree.blob + header[FDT_H_STRINGS];
	tree.strings_size = header[FDT_H_STRINGS_SIZE];
	while (tree.strings_size && tree.strings[tree.strings_size - 1])
		tree.strings_size--;

	for (at = header[FDT_H_RESERVED];;
	     at += RESERVATION_SIZE, tree.nr_reserved++) {
		if (at + RESERVATION_SIZE > size)
			return "its memory reservations have no end";
		if (!get_be(tree.blob + at + 8, 8))
			break;
	}
	tree.reserved = tree.blob + header[FDT_H_RESERVED];

	problem = check_nodes(&tree);
	if (!problem)
		*fdt = tree;
	return problem;
}

const char *fdt_name(const struct fdt *fdt, int node)
{
	return node < 0 ? "" : (const char *)fdt->nodes + node + 4;
}

/* The first token from @at on that begins or ends a node. */
static __always_inline u32 skip_properties(const struct fdt *fdt, u32 at)
{
	while (word(fdt->nodes, at) == FDT_PROP ||
	       word(fdt->nodes, at) == FDT_NOP)
		at = skip_token(fdt, at);
	return at;
}

static __always_inline int node_at(const struct fdt *fdt, u32 at)
{
	at = skip_properties(fdt, at);
	return word(fdt->nodes, at) == FDT_BEGIN_NODE ? (int)at : -1;
}

int fdt_child(const struct fdt *fdt, int node)
{
	return node < 0 || !fdt->nodes ? -1 :
					 node_at(fdt, skip_token(fdt, node));
}

int fdt_sibling(const struct fdt *fdt, int node)
{
	u32 at = node;
	int depth = 0;

	if (node <= FDT_ROOT)
		return -1;
	do {
		at = skip_properties(fdt, at);
		depth += word(fdt->nodes, at) == FDT_BEGIN_NODE ? 1 : -1;
		at = skip_token(fdt, at);
	} while (depth);
	return node_at(fdt, at);
}

int fdt_parent(const struct fdt *fdt, int node)
{
	int parent = -1, at = FDT_ROOT;

	/* Each step goes to the last child that starts at or before @node. */
	while (at >= 0 && at < node) {
		parent = at;
		at = -1;
		fdt_for_each_child(fdt, child, parent) {
			if (child > node)
				break;
			at = child;
		}
	}
	return parent;
}

int fdt_next(const struct fdt *fdt, int node)
{
	u64 at;

	if (node < 0 || !fdt->nodes)
		return -1;
	for (at = skip_token(fdt, node); at < fdt->root_end;
	     at = skip_token(fdt, at))
		if (word(fdt->nodes, at) == FDT_BEGIN_NODE)
			return (int)at;
	return -1;
}

static __always_inline int descend(const struct fdt *fdt, int node,
				   struct bs_span rest)
{
	while (rest.size && node >= 0) {
		struct bs_span wanted = bs_split(&rest, '/');

		if (!wanted.size)
			continue;
		for (node = fdt_child(fdt, node); node >= 0;
		     node = fdt_sibling(fdt, node)) {
			struct bs_span name = bs_span(fdt_name(fdt, node));

			if (name.size >= wanted.size &&
			    !memcmp(name.text, wanted.text, wanted.size) &&
			    (name.size == wanted.size ||
			     name.text[wanted.size] == '@'))
				break;
		}
	}
	return node;
}

static __always_inline const void *find_property(const struct fdt *fdt,
						 int node,
						 struct bs_span wanted,
						 u32 *size)
{
	*size = 0;
	if (node < 0 || !fdt->nodes)
		return NULL;
	for (u32 at = skip_token(fdt, node);; at = skip_token(fdt, at)) {
		if (word(fdt->nodes, at) == FDT_NOP)
			continue;
		if (word(fdt->nodes, at) != FDT_PROP)
			return NULL;
		if (bs_span_is(wanted,
			       fdt->strings + word(fdt->nodes, at + 8))) {
			*size = word(fdt->nodes, at + 4);
			return fdt->nodes + at + PROP_HEADER_SIZE;
		}
	}
}

const void *fdt_property(const struct fdt *fdt, int node, const char *name,
			 u32 *size)
{
	return find_property(fdt, node, bs_span(name), size);
}

int fdt_path(const struct fdt *fdt, const char *path)
{
	struct bs_span whole = bs_span(path), rest = bs_split(&whole, ':');
	int node = FDT_ROOT;

	if (*path != '/') {
		u32 size;
		const char *alias = find_property(fdt,
						  fdt_path(fdt, "/aliases"),
						  bs_split(&rest, '/'), &size);

		if (!size || *alias != '/' || alias[size - 1])
			return -1;
		node = fdt_path(fdt, alias);
	}
	return descend(fdt, node, rest);
}

static int find_number(const struct fdt *fdt, const char *name, u32 number)
{
	int node = number ? FDT_ROOT : -1;

	while (node >= 0 && fdt_number(fdt, node, name, 0) != number)
		node = fdt_next(fdt, node);
	return node;
}

/* The old name is rare, so no node is asked for it until the new one has failed. */
int fdt_by_phandle(const struct fdt *fdt, u32 phandle)
{
	int node = find_number(fdt, "phandle", phandle);

	return node >= 0 ? node : find_number(fdt, "linux,phandle", phandle);
}

const char *fdt_string(const struct fdt *fdt, int node, const char *name)
{
	u32 size;
	const char *value = fdt_property(fdt, node, name, &size);

	return size && !value[size - 1] ? value : NULL;
}

u64 fdt_number(const struct fdt *fdt, int node, const char *name, u64 absent)
{
	u32 size;
	const void *value = fdt_property(fdt, node, name, &size);

	return size == 4 || size == 8 ? get_be(value, size) : absent;
}

bool fdt_lists(const struct fdt *fdt, int node, const char *name,
	       const char *values)
{
	u32 size;
	const char *text = fdt_property(fdt, node, name, &size);
	struct bs_span list = { text, size };

	while (list.size) {
		struct bs_span item = bs_split(&list, '\0');

		for (struct bs_span rest = bs_span(values); rest.size;) {
			struct bs_span value = bs_split(&rest, ' ');

			if (value.size == item.size &&
			    !memcmp(value.text, item.text, item.size))
				return true;
		}
	}
	return false;
}

bool fdt_cells(const struct fdt *fdt, int bus, size_t *address, size_t *size)
{
	u64 address_cells = fdt_number(fdt, bus, "#address-cells", 2);
	u64 size_cells = fdt_number(fdt, bus, "#size-cells", 1);

	*address = 4 * address_cells;
	*size = 4 * size_cells;
	return address_cells && address_cells <= 4 && size_cells <= 4;
}

bool fdt_reg(const struct fdt *fdt, int node, unsigned int index, u64 *address,
	     u64 *size)
{
	size_t address_bytes, size_bytes;
	u32 length;
	const u8 *reg = fdt_property(fdt, node, "reg", &length);

	if (!reg ||
	    !fdt_cells(fdt, fdt_parent(fdt, node), &address_bytes,
		       &size_bytes) ||
	    index >= length / (address_bytes + size_bytes))
		return false;
	reg += index * (address_bytes + size_bytes);
	*address = get_be(reg, address_bytes);
	*size = get_be(reg + address_bytes, size_bytes);
	return true;
}
