// SPDX-License-Identifier: MIT
/* Walks Open Firmware's device tree, and writes it out in flattened form. */
#include <asm/firmware.h>
#include <boot/fdt.h>

#define NODES_SIZE (896 * KiB)
#define STRINGS_SIZE (128 * KiB)
#define MAX_PATH 256
/* The standard's limit is 32, and PAPR's own names pass it. */
#define MAX_PROPERTY_NAME 128

#define HEADER_SIZE (FDT_HEADER_WORDS * 4UL)
/* After the header comes a list of reservations, here only its end mark. */
#define NODES_OFFSET (HEADER_SIZE + 16)

struct block {
	u8 *start;
	size_t used, size;
};

struct tree {
	struct block nodes, strings;
};

/* Gives @size zeroed bytes, and pads them to a whole word. */
static u8 *__init take(struct block *block, size_t size)
{
	u8 *bytes = block->start + block->used;

	size = ALIGN(size, 4);
	if (size > block->size - block->used)
		panic("the firmware's device tree does not fit in %lu KiB",
		      (NODES_SIZE + STRINGS_SIZE) / KiB);
	block->used += size;
	return memset(bytes, 0, size);
}

static void __init put_word(struct block *block, u32 word)
{
	put_be(take(block, 4), 4, word);
}

static void __init put_string(struct block *block, const char *string)
{
	size_t length = strlen(string);

	memcpy(take(block, length + 1), string, length);
}

/* The "name" property lacks the unit address, which only the path has. */
static void __init put_name(struct tree *tree, u32 node)
{
	char path[MAX_PATH + 1] = "";
	u32 length = of_ask("package-to-path", node, cell(path), MAX_PATH);
	const char *name = path;

	if (length > MAX_PATH)
		panic("the firmware gives no path for device tree node %#x",
		      node);
	path[length] = '\0';
	for (const char *at = path; *at; at++)
		if (*at == '/')
			name = at + 1;
	put_string(&tree->nodes, name);
}

static void __init put_properties(struct tree *tree, u32 node)
{
	char name[MAX_PROPERTY_NAME + 1] = "", previous[sizeof(name)] = "";

	while (of_ask("nextprop", node, cell(previous), cell(name)) == 1) {
		u32 size = of_ask("getproplen", node, cell(name));

		if (size == OF_ERROR)
			panic("the firmware lists a property \"%s\" that it lacks",
			      name);
		put_word(&tree->nodes, FDT_PROP);
		put_word(&tree->nodes, size);
		put_word(&tree->nodes, tree->strings.used);
		put_string(&tree->strings, name);
		of_ask("getprop", node, cell(name),
		       cell(take(&tree->nodes, size)), size);
		memcpy(previous, name, strlen(name) + 1);
	}
}

/* Every step takes room, so a tree with a loop in it ends too. */
static void __init put_node(struct tree *tree, u32 node, unsigned int depth)
{
	if (depth == FDT_MAX_DEPTH)
		panic("the firmware's device tree is more than %u deep",
		      FDT_MAX_DEPTH);
	put_word(&tree->nodes, FDT_BEGIN_NODE);
	put_name(tree, node);
	put_properties(tree, node);
	for (u32 child = of_ask("child", node); child && child != OF_ERROR;
	     child = of_ask("peer", child))
		put_node(tree, child, depth + 1);
	put_word(&tree->nodes, FDT_END_NODE);
}

static void __init put_header(u8 *blob, u32 nodes_size, u32 strings_size)
{
	const u32 header[FDT_HEADER_WORDS] = {
		[FDT_H_MAGIC] = FDT_MAGIC,
		[FDT_H_SIZE] = NODES_OFFSET + nodes_size + strings_size,
		[FDT_H_STRUCT] = NODES_OFFSET,
		[FDT_H_STRINGS] = NODES_OFFSET + nodes_size,
		[FDT_H_RESERVED] = HEADER_SIZE,
		[FDT_H_VERSION] = 17,
		[FDT_H_COMPATIBLE_VERSION] = 16,
		[FDT_H_STRINGS_SIZE] = strings_size,
		[FDT_H_STRUCT_SIZE] = nodes_size,
	};

	memset(blob, 0, NODES_OFFSET);
	for (size_t i = 0; i < FDT_HEADER_WORDS; i++)
		put_be(blob + i * 4, 4, header[i]);
}

const void *__init of_flatten(void)
{
	u8 *blob = of_claim(NODES_SIZE + STRINGS_SIZE, "the device tree");
	struct tree tree = {
		.nodes = { blob + NODES_OFFSET, 0, NODES_SIZE - NODES_OFFSET },
		.strings = { blob + NODES_SIZE, 0, STRINGS_SIZE },
	};

	put_node(&tree, of_ask("peer", 0), 0);
	put_word(&tree.nodes, FDT_END);
	/* Close the gap, so that only what is in use stays reserved. */
	memmove(tree.nodes.start + tree.nodes.used, tree.strings.start,
		tree.strings.used);
	put_header(blob, tree.nodes.used, tree.strings.used);
	return blob;
}
