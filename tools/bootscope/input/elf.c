// SPDX-License-Identifier: MIT
/* Names for a dump that has none: from --elf, read as mktables reads them; or addresses. */
#include <tools/bootscope/model/boot.h>
#include <tools/lib/pools.h>
#include <tools/lib/types.h>

#define NOTE_HEADER 16

struct elf_file {
	const char *path;
	struct image image;
	char build_id[BS_BUILD_ID_SIZE];
	bool used;
};

static ARRAY(struct elf_file) files;

void add_elf(const char *path)
{
	APPEND(files)->path = path;
}

/* Not until there is a dump, as "run" may build the file anew. */
static void open_elf(struct elf_file *file)
{
	const char *path = file->path;
	struct image *image = &file->image;
	u64 start, size;
	const u8 *note;

	image->failure_status = EXIT_UNUSABLE;
	image_open(image, path, false);
	start = image_symbol(image, "bs_build_id_start");
	size = image_symbol(image, "bs_build_id_end") - start;
	if (size <= NOTE_HEADER)
		errx(EXIT_UNUSABLE,
		     "%s has no build ID to match a dump by; link it with --build-id",
		     path);
	note = image_bytes(image, start, size);
	for (size_t i = 0; i < min(size - NOTE_HEADER, 20ULL); i++)
		sprintf(file->build_id + 2 * i, "%02x", note[NOTE_HEADER + i]);
}

static void take_tables(struct image *image)
{
	struct bs_symbol *symbols = calloc(image->nr_functions,
					   sizeof(*symbols));

	image->dwarf = dwarf_begin_elf(image->elf, DWARF_C_READ, NULL);
	if (!image->dwarf)
		log_warn(
			image->path,
			"it has no debug information, so values have no types; build with -g");
	/* Without patch sites, no arguments are recorded. */
	read_types(image, NULL, 0);
	for (size_t i = 0; i < image->nr_functions; i++)
		symbols[i] = function_symbol(image, &image->functions[i]);
	add_tables(&(struct bs_symtab){ .nr_symbols = image->nr_functions,
					.symbols = symbols,
					.names = pooled_names(NULL),
					.types = pooled_types(NULL) },
		   0, NULL);
	free(symbols);
}

void name_from_elf(void)
{
	EACH(file, files) {
		if (!*file->build_id)
			open_elf(file);
		if (strcmp(file->build_id, dump->build_id) != 0)
			continue;
		file->used = true;
		if (!dump->has_names)
			take_tables(&file->image);
		dump->has_names = true;
	}
}

static void add_address(u32 ip, void **seen)
{
	u32 offset = ip - dump->image.base;
	char name[24];

	if (!is_new(seen, ip))
		return;
	sprintf(name, "%#llx", dump->image.base + offset);
	take_symbol(&(struct bs_item){ BS_ITEM_SYMBOL,
				       3,
				       2,
				       { offset, 1, BS_KIND_RAW },
				       { name, "" } });
}

void name_by_address(void)
{
	static struct bs_decoder decoder;
	static struct bs_coder coder;
	static struct bs_page page;
	struct bs_event event;
	void *seen = NULL;

	for (size_t cpu = 0; cpu < BS_MAX_CPUS; cpu++) {
		EACH(row, dump->cpus[cpu].backtrace)
			if (!row->exact)
				add_address(row->ip, &seen);
		EACH(block, dump->cpus[cpu].pages) {
			bs_start_decoding(&coder,
					  dump->packed.bytes.at + block->start,
					  block->size);
			bs_code_page(&coder, &(u32){ 0 }, &page);
			bs_decode_start(&decoder, page.data, page.words);
			while (bs_decode_next(&decoder, &event) > 0)
				if (event.type <= BS_EVENT_EXIT)
					add_address(event.ip, &seen);
		}
	}
	free_set(seen);
}

bool has_unused_elf(void)
{
	EACH(file, files)
		if (!file->used)
			return true;
	return false;
}

void refuse_unused_elf(const struct dump *boot)
{
	const struct dump *nameless = boot;

	EACH(part, boot->parts)
		if (!(*part)->has_names)
			nameless = *part;
	EACH(file, files)
		if (!file->used)
			errx(EXIT_UNUSABLE,
			     "%s does not match the dump: its build ID is %s, and %s had %s; give the ELF of the build that ran",
			     file->image.path, file->build_id,
			     program_name(nameless),
			     *nameless->build_id ?
				     nameless->build_id :
				     "none (link with --build-id)");
}
