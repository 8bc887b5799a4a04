// SPDX-License-Identifier: MIT
/*
 * mktables --empty         prints the tables for a first link
 * mktables IMAGE [USAGE]   prints IMAGE's tables, as assembly; USAGE is what
 *                          -fstack-usage wrote for its objects
 * mktables --finish IMAGE  checks and prepares the final image's patch sites
 *
 * With --rom first, each site is made to call the tracer for good.
 */
#include <tools/mktables/mktables.h>

bool for_rom;

u64 rom_trampoline(const struct image *image)
{
	static u64 address;

	if (!address)
		address = image_symbol(image, "bs_portable_trampoline");
	return address;
}

static int by_value(const void *left, const void *right)
{
	u64 a = *(const u64 *)left, b = *(const u64 *)right;

	return (a > b) - (a < b);
}

/* The function that the nops at @address run into, if they do. */
static const struct function *function_after_nops(const struct image *image,
						  u64 address)
{
	for (size_t i = 0;; i++) {
		const struct function *function = image_function(image,
								 address + i);

		if (function || *image_bytes(image, address + i, 1) !=
					arch.nops[i % arch.nops_size])
			return function;
	}
}

static void read_sites(struct image *image)
{
	size_t count;
	u64 *addresses = image_section_words(image, ".bs_sites", &count);

	qsort(addresses, count, sizeof(*addresses), by_value);
	for (u64 *at = addresses; at < addresses + count; at++) {
		const struct function *function = function_after_nops(image,
								      *at);

		/* A weak function that was overridden leaves code with no name. */
		if (!function || function->nested)
			continue;
		if (*at - function->start > arch.max_site_offset ||
		    memcmp(image_bytes(image, *at, arch.nops_size), arch.nops,
			   arch.nops_size) != 0)
			errx(1,
			     "%s does not begin with the patch site that the tracer expects: check its compiler flags and attributes, or mark it notrace",
			     function->name);
		image->sites = grow(image->sites, image->nr_sites,
				    sizeof(*image->sites));
		image->sites[image->nr_sites++] = (struct site){ *at,
								 function };
	}
	free(addresses);
}

/* An image without sites was compiled with -pg, which makes each function one. */
static void emit_sites(const struct image *image)
{
	bool mcount = image->elf && !image->nr_sites;
	size_t count = mcount ? image->nr_functions : image->nr_sites;

	emit_label("bs_site_states");
	printf("\t.space %zu\n", (count + 1) * sizeof(struct bs_site_state));

	printf("\t.section .bs_tables, \"a\"\n");
	emit_label("bs_way_in");
	printf("\t.long bs_use_%s - .\n", mcount  ? "mcount" :
					  for_rom ? "linked_sites" :
						    "patched_sites");
	emit_label("bs_sites");
	for (size_t i = 0; i < count; i++)
		emit_words(&(u32){ (mcount ? image->functions[i].start :
					     image->sites[i].address) -
				   image->base },
			   1);
	emit_count("bs_nr_sites", count);
}

static void emit_tables(const struct image *image, const char *usage)
{
	printf("\t.section .bss.bs_site_states, \"aw\", %%nobits\n");
	emit_label("bs_symbol_marks");
	printf("\t.space %zu\n", image->nr_functions + 1);
	emit_sites(image);

	emit_label("bs_symbols");
	for (size_t i = 0; i < image->nr_functions; i++) {
		struct bs_symbol symbol = function_symbol(image,
							  &image->functions[i]);

		emit_words(&symbol.start, sizeof(symbol) / 4);
	}
	emit_count("bs_nr_symbols", image->nr_functions);

	emit_unwind_rules(image);
	emit_large_frames(image, usage);
	emit_jumps(image);
	emit_debug_sites(image);
	emit_pools();
	if (arch.emit)
		arch.emit(image);
}

int main(int argc, char **argv)
{
	static struct image image = { .failure_status = 1 };
	bool finish;

	for_rom = argc > 1 && !strcmp(argv[1], "--rom");
	argc -= for_rom;
	argv += for_rom;
	finish = argc == 3 && !strcmp(argv[1], "--finish");
	if (argc != 2 && argc != 3)
		errx(2,
		     "usage: mktables [--rom] (--empty | IMAGE [USAGE] | --finish IMAGE)");
	if (strcmp(argv[1], "--empty") != 0) {
		image_open(&image, argv[1 + finish], finish);
		if (image_symbol(&image, "bs_image_end") - image.base >
		    INT32_MAX)
			errx(1,
			     "%s is larger than the 2 GiB that the tables can describe",
			     image.path);
		image.dwarf = dwarf_begin_elf(image.elf, DWARF_C_READ, NULL);
		read_types(&image);
		read_sites(&image);
	}

	if (!finish)
		emit_tables(&image, argv[2] ?: "/dev/null");
	for (size_t i = 0; finish && i < image.nr_sites; i++)
		arch.finish_site(&image, &image.sites[i],
				 image_bytes(&image, image.sites[i].address,
					     arch.nops_size));
	if (fclose(stdout))
		err(1, "standard output");
	return 0;
}
