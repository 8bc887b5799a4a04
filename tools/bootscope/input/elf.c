// SPDX-License-Identifier: MIT
#include <dwarf.h>

#include <tools/bootscope/input/elf.h>
#include <tools/lib/code.h>
#include <tools/lib/faults.h>
#include <tools/lib/error_facts.h>
#include <tools/lib/output.h>
#include <tools/lib/pools.h>
#include <tools/lib/types.h>

static void open_elf(struct elf_file *file)
{
	const char *path = file->path;
	struct image *image = &file->image;

	image->failure_status = EXIT_UNUSABLE;
	image_open(image, path, false);
	spell_build_id(image, file->build_id);
	if (!*file->build_id)
		errx(EXIT_UNUSABLE,
		     "%s has no build ID to match a dump by; link it with --build-id",
		     path);
}

struct elf_file *match_elf(struct elf_list *files, const char *build_id)
{
	struct elf_file *match = NULL;

	EACH(file, *files) {
		if (!*file->build_id)
			open_elf(file);
		if (!strcmp(file->build_id, build_id)) {
			file->used = true;
			match = match ?: file;
		}
	}
	return match;
}

const struct elf_file *unused_elf(const struct elf_list *files)
{
	EACH(file, *files)
		if (!file->used)
			return file;
	return NULL;
}

static void read_debug_information(struct elf_file *file)
{
	if (file->is_read)
		return;
	read_types(&file->image);
	file->is_read = true;
}

/* A build with -pg has the table too, but no sites. */
static void read_sites(struct image *image)
{
	GElf_Sym table, count;
	const u8 *size, *offsets = NULL;
	GElf_Shdr header;

	if (!image_section(image, ".bs_sites", &header) || !header.sh_size ||
	    !image_find_symbol(image, "bs_sites", &table) ||
	    !image_find_symbol(image, "bs_nr_sites", &count))
		return;
	size = image_find_bytes(image, count.st_value, 4);
	if (size)
		offsets = image_find_bytes(image, table.st_value,
					   4UL * image_word(image, size));
	for (size_t i = 0; offsets && i < image_word(image, size); i++) {
		u64 address = image->base + image_word(image, offsets + 4 * i);
		struct site site = { address, image_function(image, address) };

		if (!site.function)
			continue;
		image->sites = grow(image->sites, image->nr_sites,
				    sizeof(site));
		image->sites[image->nr_sites++] = site;
	}
}

struct listing *elf_listing(struct elf_file *file)
{
	if (file->listing)
		return file->listing;
	read_debug_information(file);
	read_sites(&file->image);
	file->listing = open_listing(&file->image);
	file->dropped_errors = find_dropped_errors(file->listing);
	return file->listing;
}

struct bs_symtab elf_tables(struct elf_file *file)
{
	static ARRAY(struct bs_symbol) symbols;
	struct image *image = &file->image;

	add_error_facts(elf_listing(file));
	warn_of_quiet_faults(image);
	RESIZE(symbols, image->nr_functions);
	for (size_t i = 0; i < image->nr_functions; i++)
		symbols.at[i] = function_symbol(image, &image->functions[i]);
	return (struct bs_symtab){ .nr_symbols = image->nr_functions,
				   .symbols = symbols.at,
				   .names = pooled_names(NULL),
				   .types = pooled_types(NULL) };
}

/*
 * GCC charges a result's last instructions to the closing brace. For such a
 * @line, this gives the statement that was under way.
 */
static Dwarf_Line *unless_closing_brace(Dwarf_Die *unit, Dwarf_Line *line,
					const struct function *function)
{
	Dwarf_Line *statement = line;
	Dwarf_Addr address, at;
	int number, other;
	Dwarf_Lines *rows;
	size_t count;

	if (dwarf_lineno(line, &number) || dwarf_lineaddr(line, &address) ||
	    dwarf_getsrclines(unit, &rows, &count))
		return line;
	for (size_t i = 0; i < count; i++) {
		Dwarf_Line *row = dwarf_onesrcline(rows, i);
		bool begins = false;

		if (dwarf_lineaddr(row, &at) || dwarf_lineno(row, &other) ||
		    at - function->start >= function->size ||
		    dwarf_linesrc(row, NULL, NULL) !=
			    dwarf_linesrc(line, NULL, NULL))
			continue;
		if (other > number)
			return line;
		dwarf_linebeginstatement(row, &begins);
		if (begins && at <= address)
			statement = row;
	}
	return statement;
}

static u64 address_at(const struct elf_file *file, u32 offset)
{
	return bs_truncate(file->image.base + (s32)offset,
			   file->image.word_size);
}

const struct function *elf_function(const struct elf_file *file, u32 offset)
{
	return image_function(&file->image, address_at(file, offset));
}

char *elf_source_line(struct elf_file *file, u32 offset, int error)
{
	u64 address = address_at(file, offset);
	const struct function *function = elf_function(file, offset);
	char *joined, *real, *text;
	const char *path, *folder;
	Dwarf_Attribute attribute;
	Dwarf_Line *line;
	Dwarf_Addr begins;
	Dwarf_Die unit;
	int number;

	if (!function)
		return NULL;
	address = (error ? find_error(&file->image, function, error) : 0) ?:
			  address;
	/* clang writes no index of addresses, and then all must be read. */
	if (!dwarf_addrdie(file->image.dwarf, address, &unit)) {
		read_debug_information(file);
		if (function->debug == DEBUG_NONE)
			return NULL;
		unit = function->unit;
	}
	/* A patch site has no line of its own, and would get the previous function's last. */
	do
		line = dwarf_getsrc_die(&unit, address);
	while ((dwarf_lineaddr(line, &begins) || begins < function->start) &&
	       ++address < function->start + min((u64)function->size, 64ULL));
	if (error)
		line = unless_closing_brace(&unit, line, function);
	path = dwarf_linesrc(line, NULL, NULL);
	if (!path || dwarf_lineno(line, &number))
		return NULL;
	/* clang gives 0 for an instruction that several lines share. */
	if (!number)
		return error ? elf_source_line(file, offset, 0) : NULL;
	/* An app is built through a link, whose name means nothing to its author. */
	folder =
		dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
	joined = text_of("%s/%s", *path == '/' ? "" : folder ?: ".", path);
	real = realpath(joined, NULL);
	text = text_of("%s:%d", real ?: path, number);
	bs_make_printable(text);
	free(joined);
	free(real);
	return text;
}
