// SPDX-License-Identifier: MIT
/*
 * mktables --empty         prints the tables for a first link
 * mktables IMAGE           prints IMAGE's tables, as assembly
 * mktables --finish IMAGE  checks and prepares the final image's patch sites
 */
#include <tools/mktables/mktables.h>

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

static void emit_tables(const struct image *image)
{
	printf("\t.section .bss.bs_site_states, \"aw\", %%nobits\n");
	emit_label("bs_site_states");
	printf("\t.space %zu\n",
	       (image->nr_sites + 1) * sizeof(struct bs_site_state));

	emit_label("bs_symbol_marks");
	printf("\t.space %zu\n", image->nr_functions + 1);

	printf("\t.section .bs_tables, \"a\"\n");
	emit_label("bs_sites");
	for (size_t i = 0; i < image->nr_sites; i++)
		emit_words(&(u32){ image->sites[i].address - image->base }, 1);
	emit_count("bs_nr_sites", image->nr_sites);

	emit_label("bs_symbols");
	for (size_t i = 0; i < image->nr_functions; i++) {
		struct bs_symbol symbol = function_symbol(image,
							  &image->functions[i]);

		emit_words(&symbol.start, sizeof(symbol) / 4);
	}
	emit_count("bs_nr_symbols", image->nr_functions);

	emit_unwind_rules(image);
	emit_jumps(image);
	emit_debug_sites(image);
	emit_pools();
	if (arch.emit)
		arch.emit(image);
}

int main(int argc, char **argv)
{
	bool finish = argc == 3 && !strcmp(argv[1], "--finish");
	static struct image image = { .failure_status = 1 };

	if (argc != 2 && !finish)
		errx(2, "usage: mktables --empty | [--finish] IMAGE");
	if (strcmp(argv[1], "--empty") != 0) {
		image_open(&image, argv[argc - 1], finish);
		if (image_symbol(&image, "bs_image_end") - image.base >
		    INT32_MAX)
			errx(1,
			     "%s is larger than the 2 GiB that the tables can describe",
			     image.path);
		image.dwarf = dwarf_begin_elf(image.elf, DWARF_C_READ, NULL);
		read_types(&image, arch.arg_regs, arch.nr_arg_regs);
		read_sites(&image);
	}

	if (!finish)
		emit_tables(&image);
	for (size_t i = 0; finish && arch.finish_site && i < image.nr_sites;
	     i++)
		arch.finish_site(&image, &image.sites[i],
				 image_bytes(&image, image.sites[i].address,
					     arch.nops_size));
	if (fclose(stdout))
		err(1, "standard output");
	return 0;
}
