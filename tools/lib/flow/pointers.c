// SPDX-License-Identifier: MIT
/*
 * A linked image has no relocations left. But an address is either a word of its data,
 * or a sum of parts that lie in one function. Any base, high and low part are tried together.
 */
#include <tools/lib/array.h>
#include <tools/lib/code.h>
#include <tools/lib/flow/pointers.h>

typedef ARRAY(u32) parts_t;

struct search {
	const struct image *image;
	bool *is_pointed_at;
	GElf_Shdr descriptors;
	u32 got; /* what position-independent code counts from */
	u64 tables,
		tables_end; /* the tracer's own, which list every function */
	u64 start, end; /* of find_in_data() */
	void **found;
};

static u64 symbol_or_0(const struct image *image, const char *name)
{
	GElf_Sym symbol;

	return image_find_symbol(image, name, &symbol) ? symbol.st_value : 0;
}

/* A descriptor's second word is the TOC. */
static u32 find_got(const struct image *image)
{
	GElf_Shdr descriptors = image_descriptors(image);
	const u8 *first = descriptors.sh_size ?
				  image_find_bytes(image, descriptors.sh_addr,
						   16) :
				  NULL;

	return symbol_or_0(image, ".TOC.") ?:
		       first		   ? image_word(image, first + 12) :
			       symbol_or_0(image, "_GLOBAL_OFFSET_TABLE_");
}

/* No image is so large that an address's low half is not enough. */
static void note(struct search *s, u32 value)
{
	const struct image *image = s->image;
	const struct function *first = image->functions, *function;
	u64 address = bs_truncate(first->start + (s32)(value - first->start),
				  image->word_size);

	if (s->descriptors.sh_size &&
	    address - s->descriptors.sh_addr >= s->descriptors.sh_size)
		return;
	address = image_code_address(image, &s->descriptors, address);
	if (address < first->start)
		return;
	function = image_function(image, address);
	if (function && address == function->start + function->other_mode)
		s->is_pointed_at[function - first] = true;
}

/* A relocation's first word says where it applies, which can be a descriptor. */
static bool is_relocated_place(const struct search *s, const GElf_Shdr *section,
			       u64 offset)
{
	size_t word = s->image->word_size;

	return section->sh_type == SHT_RELA && offset % (3 * word) < word;
}

typedef void word_visitor(struct search *s, u64 address, u32 value);

static void search_section(struct search *s, Elf_Scn *section,
			   word_visitor *visit)
{
	const u8 *bytes = NULL;
	GElf_Shdr header;

	if (gelf_getshdr(section, &header) && header.sh_flags & SHF_ALLOC &&
	    header.sh_type != SHT_NOBITS &&
	    header.sh_addr - s->descriptors.sh_addr >= s->descriptors.sh_size)
		bytes = image_find_bytes(s->image, header.sh_addr,
					 header.sh_size);
	for (u64 at = -header.sh_addr % 4; bytes && at + 4 <= header.sh_size;
	     at += 4)
		if (header.sh_addr + at - s->tables >=
			    s->tables_end - s->tables &&
		    !is_relocated_place(s, &header, at))
			visit(s, header.sh_addr + at,
			      image_word(s->image, bytes + at));
}

static void search_data(struct search *s, word_visitor *visit)
{
	for (Elf_Scn *section = NULL;
	     (section = elf_nextscn(s->image->elf, section));)
		search_section(s, section, visit);
}

static void note_word(struct search *s, u64 address, u32 value)
{
	note(s, value);
}

static void add_once(parts_t *parts, u32 part)
{
	EACH(known, *parts)
		if (*known == part)
			return;
	*APPEND(*parts) = part;
}

static void search_code(struct search *s, const struct function *function)
{
	parts_t bases = { 0 }, highs = { 0 }, lows = { 0 };
	const struct isa *isa;
	struct code code;

	if (!read_code(s->image, function, &code))
		return;
	isa = isa_for(s->image, function);
	add_once(&bases, 0);
	add_once(&bases, s->got);
	add_once(&highs, 0);
	*APPEND(lows) = 0;
	for (const u8 *at = code.start; at < code.end; at += isa->alignment) {
		struct address_parts parts = isa->address_parts(
			at, function->start + (at - code.start));

		add_once(&bases, parts.base);
		add_once(&highs, parts.high);
		if (parts.low)
			*APPEND(lows) = parts.low;
	}
	EACH(base, bases)
		EACH(high, highs)
			EACH(low, lows)
				note(s, *base + *high + *low);
	free(bases.at);
	free(highs.at);
	free(lows.at);
}

static struct search begin_search(const struct image *image)
{
	struct search s = { image, .descriptors = image_descriptors(image),
			    .got = find_got(image),
			    .tables = symbol_or_0(image, "bs_way_in") };

	s.tables_end = max(s.tables, symbol_or_0(image, "bs_tables_end"));
	return s;
}

bool *find_pointed_at(const struct image *image, const bool *ignored)
{
	struct search s = begin_search(image);

	s.is_pointed_at = calloc(image->nr_functions + 1,
				 sizeof(*s.is_pointed_at));
	if (image->nr_functions)
		search_data(&s, note_word);
	for (size_t i = 0; i < image->nr_functions; i++)
		if (!ignored[i])
			search_code(&s, &image->functions[i]);
	return s.is_pointed_at;
}

static void match_word(struct search *s, u64 address, u32 value)
{
	u32 offset = value - s->start;

	if (offset < s->end - s->start && !image_function(s->image, address))
		is_new(s->found, s->start + offset);
}

void find_in_data(const struct image *image, u64 start, u64 end, void **found)
{
	struct search s = begin_search(image);

	s.start = start;
	s.end = end;
	s.found = found;
	search_data(&s, match_word);
}

u64 find_toc(const struct image *image)
{
	return image->machine == EM_PPC64 ? find_got(image) : 0;
}
