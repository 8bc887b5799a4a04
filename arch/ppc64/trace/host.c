// SPDX-License-Identifier: MIT
/* ppc64's part of mktables: it lays out the stubs. It runs on the host. */
#include <tools/mktables/mktables.h>

#include "stubs.h"

#define STUB_SIZE sizeof(struct bs_stub)
#define DEFAULT_RESERVE 4096UL
/* All of the reserve has to reach the trampolines, which have no veneers. */
#define MAX_RESERVE 2000000UL

/* Each variant's trace/host.c has it, in its own byte order. */
extern const u8 nop[4];

/* The sites go to the areas in runs: each takes those from @first to @end. */
enum { RESERVE, TEXT, INIT, NR_AREAS };

static struct area {
	const char *name;
	u64 address;
	size_t first, end;
} areas[NR_AREAS] = { { .name = "reserve" },
		      { .name = "text" },
		      { .name = "init" } };

static size_t reserve_count(void)
{
	const char *text = getenv("PPC64_OOL_RESERVE");

	if (!text || !*text)
		return for_rom ? 0 : DEFAULT_RESERVE;
	if (text[strspn(text, "0123456789")] ||
	    strtoull(text, NULL, 10) > MAX_RESERVE)
		errx(1,
		     "PPC64_OOL_RESERVE=%s is not a number of stubs from 0 to %lu",
		     text, MAX_RESERVE);
	return strtoull(text, NULL, 10);
}

static u64 stub_address(const struct area *area, size_t site)
{
	return area->address + (site - area->first) * STUB_SIZE;
}

static bool reaches(const struct image *image, const struct area *area,
		    size_t site)
{
	return bs_branch_reaches(image->sites[site].address,
				 stub_address(area, site));
}

/* The first sites are the farthest from the end, so they get the reserve. */
static void share_out(const struct image *image)
{
	size_t reserved = reserve_count(), site = 0, nr_text = 0;

	areas[RESERVE].address = image_symbol(image, "bs_reserve_stubs");
	areas[TEXT].address = image_symbol(image, "bs_text_stubs");
	areas[INIT].address = image_symbol(image, "bs_init_stubs");

	while (nr_text < image->nr_sites &&
	       image->sites[nr_text].address < areas[TEXT].address)
		nr_text++;
	while (site < min(nr_text, reserved) &&
	       reaches(image, &areas[RESERVE], site))
		site++;
	areas[RESERVE].end = areas[TEXT].first = site;
	areas[TEXT].end = areas[INIT].first = nr_text;
	areas[INIT].end = image->nr_sites;
}

static void emit_area_label(const struct area *area, const char *what)
{
	printf("\t.globl bs_%1$s_%2$s\nbs_%1$s_%2$s:\n", area->name, what);
}

static void emit_veneers(void)
{
	static const char *const hooks[] = { "function", "graph",    "stack",
					     "general",	 "portable", "slow" };

	for (size_t i = 0; i < ARRAY_SIZE(hooks); i++)
		printf("\taddis 12, 2, bs_%1$s_trampoline@toc@ha\n"
		       "\taddi 12, 12, bs_%1$s_trampoline@toc@l\n"
		       "\tmtctr 12\n\tbctr\n",
		       hooks[i]);
}

/*
 * The offsets are plain numbers, since ld rewrites code that has relocations,
 * and unwind.c reads them back. The trap is replaced before a site leads here.
 */
static void emit_stubs(const struct image *image, const struct area *area)
{
	u64 toc = image_symbol(image, ".TOC.");
	const char *target = for_rom ? usual_trampoline(image) : "";

	for (size_t site = area->first; site < area->end; site++)
		printf("\taddis 11, 2, %1$lld@ha; addi 11, 11, %1$lld@l; %2$s %3$s\n",
		       (s64)(image->sites[site].address + sizeof(nop) - toc),
		       for_rom ? "b" : "trap", target);
}

static void emit_area(const struct image *image, const struct area *area)
{
	bool is_reserve = area == &areas[RESERVE];
	size_t count = area->end - area->first;

	printf("\t.section .text..bs_stubs.%s, \"ax\"\n\t.balign 4\n",
	       area->name);
	if (!is_reserve) {
		emit_area_label(area, "veneers");
		if (count && !for_rom)
			emit_veneers();
	}
	emit_area_label(area, "stubs");
	if (count)
		emit_stubs(image, area);
	if (is_reserve)
		printf("\t.fill %zu, 4, 0\n",
		       (reserve_count() - count) * STUB_SIZE / 4);
	emit_area_label(area, "stubs_end");
}

static void emit(const struct image *image)
{
	if (image->elf)
		share_out(image);

	/* ld lists .TOC. only if something names it, which ELFv1's functions do not. */
	printf("\t.balign 4\n\t.long .TOC. - .\n");
	/* Nothing else refers to a ROM's stubs until the link is over. */
	for (const struct area *area = areas; area < areas + NR_AREAS; area++)
		printf("\t.long bs_%s_stubs - .\n", area->name);
	emit_label("bs_site_stubs");
	for (const struct area *area = areas; area < areas + NR_AREAS; area++)
		for (size_t site = area->first; site < area->end; site++)
			printf("\t.long %llu\n",
			       stub_address(area, site) - image->base);

	for (const struct area *area = areas; area < areas + NR_AREAS; area++)
		emit_area(image, area);
}

/* The smallest reserve that leaves the end of .text only sites that reach it. */
static size_t reserve_needed(const struct image *image)
{
	struct area rest = areas[TEXT];

	for (size_t site = rest.first; site < rest.end; site++)
		while (rest.first <= site && !reaches(image, &rest, site))
			rest.first++;
	return rest.first;
}

static void __noreturn refuse_text(const struct image *image,
				   const struct site *site)
{
	size_t reserved = reserve_count(), needed = reserve_needed(image);
	const struct site *last = &image->sites[needed - 1];

	/* A larger reserve moves the last of its stubs and that site alike. */
	if (needed <= MAX_RESERVE &&
	    bs_branch_reaches(last->address,
			      stub_address(&areas[RESERVE], reserved) -
				      STUB_SIZE) &&
	    needed > reserved)
		errx(1,
		     "%s cannot reach a stub: the reserve is full, and the end of .text is more than 32 MiB away; raise PPC64_OOL_RESERVE from %zu to at least %zu",
		     site->function->name, reserved, needed);
	errx(1,
	     "%s cannot reach a stub: it is more than 32 MiB from both ends of .text, so raising PPC64_OOL_RESERVE will not help; mark it notrace or shrink .text",
	     last->function->name);
}

static void finish_site(const struct image *image, const struct site *site,
			u8 *code)
{
	size_t index = site - image->sites;

	if (!areas[RESERVE].address)
		share_out(image);
	if (index >= areas[INIT].first) {
		if (!reaches(image, &areas[INIT], index))
			errx(1,
			     "%s cannot reach a stub: the end of .init.text is more than 32 MiB away; mark it notrace, or take __init off it",
			     site->function->name);
	} else if (index >= areas[TEXT].first &&
		   !reaches(image, &areas[TEXT], index)) {
		refuse_text(image, site);
	}
	for (const struct area *area = areas; area < areas + NR_AREAS; area++)
		if (for_rom && index >= area->first && index < area->end)
			put_word(image, code,
				 bs_branch(site->address,
					   stub_address(area, index)));
}

const struct arch arch = {
	.nops = nop,
	.nops_size = sizeof(nop),
	.sp_reg = 1,
	.fp_reg = 31,
	.chain = { .link_offset = BS_LINK_BACK_CHAIN, .ret_at = 16 },
	.emit = emit,
	.finish_site = finish_site,
};
