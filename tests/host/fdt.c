// SPDX-License-Identifier: MIT
/* The device-tree reader agrees with libfdt, and survives any damage. */
#include "property.h"

#include <libfdt.h>
#undef FDT_MAGIC
#undef FDT_BEGIN_NODE
#undef FDT_END_NODE
#undef FDT_PROP
#undef FDT_NOP
#undef FDT_END
/* Both have one of these. */
#define fdt_property our_property
#define fdt_string our_string
#include <boot/fdt.c> /* NOLINT(bugprone-suspicious-include) */

static const char *const names[] = { "reg", "compatible", "a", "#address-cells",
				     "#size-cells" };

static const char *const paths[] = { "a",  "a/n1", "a/n2/n1", "b",
				     "aa", "n1",   "/n1" };

static void grow_tree(void *blob, int node, int depth)
{
	for (size_t left = below(4); left; left--) {
		u8 value[24] = { 0 };

		value[3] = below(4);
		value[4 + below(20)] = random64();
		fdt_setprop(blob, node, PICK(names), value,
			    below(2) ? 4 : (int)below(25));
	}
	if (!below(4))
		fdt_nop_property(blob, node, PICK(names));
	for (size_t left = depth ? below(4) : 0; left; left--) {
		char name[32];

		snprintf(name, sizeof(name), "n%zu@%zx", left, below(70000));
		grow_tree(blob, fdt_add_subnode(blob, node, name), depth - 1);
	}
}

static int or_none(int node)
{
	return node < 0 ? -1 : node;
}

static void compare(const struct fdt *fdt, const void *blob, int node)
{
	char path[256];

	CHECK(!strcmp(fdt_name(fdt, node), fdt_get_name(blob, node, NULL)));
	CHECK(fdt_next(fdt, node) == or_none(fdt_next_node(blob, node, NULL)));
	CHECK(fdt_child(fdt, node) == or_none(fdt_first_subnode(blob, node)));
	CHECK(!node ||
	      fdt_sibling(fdt, node) == or_none(fdt_next_subnode(blob, node)));
	CHECK(fdt_parent(fdt, node) == or_none(fdt_parent_offset(blob, node)));
	CHECK(!fdt_get_path(blob, node, path, sizeof(path)));
	CHECK(fdt_path(fdt, path) == node);
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		int expected_size;
		const void *expected = fdt_getprop(blob, node, names[i],
						   &expected_size);
		u32 size;

		CHECK(our_property(fdt, node, names[i], &size) == expected);
		CHECK(!expected || (int)size == expected_size);
	}
}

/* Gives one node a phandle and an alias. */
static void compare_references(void *blob, size_t room)
{
	u32 phandle = 1 + below(9);
	int node = 0;
	struct fdt fdt;
	char path[256];

	for (size_t left = below(9);
	     left && fdt_next_node(blob, node, NULL) >= 0; left--)
		node = fdt_next_node(blob, node, NULL);
	CHECK(!fdt_open_into(blob, blob, (int)room));
	CHECK(!fdt_get_path(blob, node, path, sizeof(path)));
	fdt_setprop_u32(blob, node, below(2) ? "phandle" : "linux,phandle",
			phandle);
	fdt_setprop_string(blob, fdt_add_subnode(blob, 0, "aliases"), "a",
			   path);
	fdt_pack(blob);

	CHECK(!fdt_open(&fdt, blob, room));
	for (u32 i = 0; i < 10; i++)
		CHECK(fdt_by_phandle(&fdt, i) ==
		      or_none(fdt_node_offset_by_phandle(blob, i)));
	for (size_t i = 0; i < ARRAY_SIZE(paths); i++)
		CHECK(fdt_path(&fdt, paths[i]) ==
		      or_none(fdt_path_offset(blob, paths[i])));
	CHECK(fdt_path(&fdt, "a:9600/n1") == fdt_path_offset(blob, "a"));
}

static void explore(const struct fdt *fdt)
{
	for (int node = FDT_ROOT; node >= 0; node = fdt_next(fdt, node)) {
		const char *text = our_string(fdt, node, PICK(names)) ?: "";
		u64 address, size;

		CHECK(strlen(text) + strlen(fdt_name(fdt, node)) < fdt->size);
		CHECK(fdt_parent(fdt, node) < node);
		fdt_path(fdt, fdt_name(fdt, fdt_sibling(fdt, node)));
		fdt_path(fdt, PICK(paths));
		fdt_reg(fdt, node, below(3), &address, &size);
		fdt_lists(fdt, node, "compatible", "a");
		fdt_number(fdt, node, "a", 0);
	}
}

void test_one(void)
{
	static u64 blob[8192];
	struct fdt fdt;

	fdt_create_empty_tree(blob, sizeof(blob));
	for (size_t left = below(3); left; left--)
		fdt_add_mem_rsv(blob, random64(), 4096);
	grow_tree(blob, 0, 3);
	fdt_pack(blob);
	CHECK(!fdt_open(&fdt, blob, sizeof(blob)));
	CHECK((int)fdt.nr_reserved == fdt_num_mem_rsv(blob));
	for (int node = 0; node >= 0; node = fdt_next_node(blob, node, NULL))
		compare(&fdt, blob, node);
	compare_references(blob, sizeof(blob));

	for (int i = 0; i < 20; i++) {
		size_t size = fdt_totalsize(blob);
		void *copy = damaged(blob, &size);

		if (!fdt_open(&fdt, copy, size))
			explore(&fdt);
		free(copy);
	}
}
