// SPDX-License-Identifier: MIT
/* Nothing in the file is trusted. A trace of each field and relocation would tell nothing. */
#include <kernel/module/elf.h>
#include <lib/bytes.h>

#define MAX_MODULE_SIZE (256UL << 20)
#define LINK_ALIGNMENT 4096

enum { ET_EXEC = 2 };
enum { SHT_SYMTAB = 2, SHT_RELA = 4, SHT_NOBITS = 8, SHT_REL = 9 };
enum { SHF_ALLOC = 2 };
enum { SHN_UNDEF, SHN_ABS = 0xfff1 };

struct section {
	u32 name, type, link, info;
	u64 flags, address, offset, size;
};

struct symbol {
	u32 name, section;
	u64 value;
};

struct entry {
	u32 type, symbol;
	u64 place, addend;
};

/* Takes the next field. One that is not in the file is 0. */
static BS_NOTRACE u64 take(const struct module_file *file, u64 *at, size_t size)
{
	u64 from = *at;

	*at += size;
	if (from > file->size || size > file->size - from)
		return 0;
	return file->machine->big_endian ? get_be(file->bytes + from, size) :
					   get_le(file->bytes + from, size);
}

#define take_word(file, at) take(file, at, (file)->machine->word_size)
#define is_wide(file) ((file)->machine->word_size == 8)

static BS_NOTRACE struct section section_at(const struct module_file *file,
					    unsigned int index)
{
	u64 at = file->sections + (u64)index * (is_wide(file) ? 64 : 40);
	struct section section = { 0 };

	if (index >= file->nr_sections)
		return section;
	section.name = take(file, &at, 4);
	section.type = take(file, &at, 4);
	section.flags = take_word(file, &at);
	section.address = take_word(file, &at);
	section.offset = take_word(file, &at);
	section.size = take_word(file, &at);
	section.link = take(file, &at, 4);
	section.info = take(file, &at, 4);
	return section;
}

/* Empty unless it ends within @strings. */
static BS_NOTRACE const char *string_in(const struct module_file *file,
					const struct section *strings,
					u64 offset)
{
	const char *text;

	if (offset >= strings->size || strings->type == SHT_NOBITS)
		return "";
	text = (const char *)file->bytes + strings->offset + offset;
	return bs_strnlen(text, strings->size - offset) <
			       strings->size - offset ?
		       text :
		       "";
}

static BS_NOTRACE int check_sections(struct module_file *file,
				     struct bs_error *error)
{
	u64 stored_end = 0, end = 0;

	file->start = ~0ULL;
	for (unsigned int i = 1; i < file->nr_sections; i++) {
		struct section s = section_at(file, i);

		if (s.type != SHT_NOBITS &&
		    (s.offset > file->size || s.size > file->size - s.offset))
			return bs_fail(
				error,
				"it is truncated: section %u ends beyond its %zu bytes",
				i, file->size);
		if (!(s.flags & SHF_ALLOC) || !s.size)
			continue;
		if (s.address > UINT32_MAX || s.size > MAX_MODULE_SIZE)
			return bs_fail(
				error,
				"section %u is too large, or has an impossible address",
				i);
		file->start = min(file->start,
				  ALIGN_DOWN(s.address, LINK_ALIGNMENT));
		end = max(end, s.address + s.size);
		if (s.type != SHT_NOBITS)
			stored_end = max(stored_end, s.address + s.size);
	}
	if (!stored_end || end - file->start > MAX_MODULE_SIZE)
		return bs_fail(error, "it has no code, or more than %lu MiB",
			       MAX_MODULE_SIZE >> 20);
	file->stored_size = stored_end - file->start;
	file->whole_size = end - file->start;
	return 0;
}

static BS_NOTRACE void find_sections(struct module_file *file,
				     const struct section *names)
{
	file->name = file->build_id = "";
	file->imports = file->messages = ~0U;
	for (unsigned int i = 1; i < file->nr_sections; i++) {
		struct section s = section_at(file, i);
		struct bs_span name = bs_span(string_in(file, names, s.name));

		if (bs_span_is(name, ".imports"))
			file->imports = i;
		if (bs_span_is(name, ".bs_messages"))
			file->messages = i;
		if (bs_span_is(name, ".modinfo")) {
			file->name = string_in(file, &s, 0);
			file->build_id = string_in(
				file, &s, bs_span(file->name).size + 1);
		}
	}
}

int module_open(struct module_file *file, struct bs_error *error)
{
	const struct module_machine *machine = file->machine;
	size_t header_size = is_wide(file) ? 64 : 52;
	unsigned int type, number;
	struct section names;
	u64 at = 16, head;

	if (!file->size ||
	    memcmp(file->bytes, "\177ELF", min(file->size, (size_t)4)) != 0)
		return bs_fail(error, "it is %s, and so no module",
			       file->size ? "not an ELF file" : "empty");
	if (file->size < header_size)
		return bs_fail(error,
			       "it is truncated: %zu bytes hold no ELF header",
			       file->size);
	type = take(file, &at, 2);
	number = take(file, &at, 2);
	if (file->bytes[4] != machine->word_size / 4 ||
	    file->bytes[5] != 1 + machine->big_endian)
		return bs_fail(
			error,
			"it is for another machine, of another word size or byte order");
	if (number != machine->number)
		return bs_fail(
			error,
			"it is for another machine: ELF's number %u, where this is %u",
			number, machine->number);
	at += 4;
	head = take_word(file, &at);
	at += machine->word_size;
	file->sections = take_word(file, &at);
	at = header_size - 4;
	file->nr_sections = take(file, &at, 2);
	if (file->sections > file->size ||
	    (u64)file->nr_sections * (is_wide(file) ? 64 : 40) >
		    file->size - file->sections)
		return bs_fail(
			error,
			"it is truncated: its table of sections ends beyond its %zu bytes",
			file->size);
	if (check_sections(file, error))
		return -1;
	names = section_at(file, take(file, &at, 2));
	if (names.type)
		find_sections(file, &names);
	if (type != ET_EXEC || !names.type || !*file->name ||
	    head - file->start >= file->stored_size)
		return bs_fail(
			error,
			"it is an ELF file, but no module of this kernel's; build one with MODULES=");
	file->head = head - file->start;
	return 0;
}

/* One table of relocations, while it is applied. */
struct pass {
	const struct module_file *file;
	const struct placement *to;
	struct section table, symbols, names;
	size_t entry_size;
	struct bs_error *error;
};

static BS_NOTRACE struct entry entry_at(const struct pass *pass, u64 index)
{
	const struct module_file *file = pass->file;
	u64 at = pass->table.offset + index * pass->entry_size;
	struct entry entry = { .place = take_word(file, &at) };
	u64 info = take_word(file, &at);

	entry.type = is_wide(file) ? (u32)info : (u8)info;
	entry.symbol = is_wide(file) ? info >> 32 : info >> 8;
	if (pass->table.type == SHT_RELA)
		entry.addend = bs_sign_extend(take_word(file, &at),
					      file->machine->word_size);
	return entry;
}

static BS_NOTRACE bool read_symbol(const struct pass *pass, u32 index,
				   struct symbol *symbol)
{
	const struct module_file *file = pass->file;
	u64 size = is_wide(file) ? 24 : 16,
	    start = pass->symbols.offset + index * size;
	u64 at = start, section_at = start + (is_wide(file) ? 6 : 14);

	symbol->name = take(file, &at, 4);
	symbol->section = take(file, &section_at, 2);
	at = start + (is_wide(file) ? 8 : 4);
	symbol->value = take_word(file, &at);
	return (index + 1ULL) * size <= pass->symbols.size;
}

/* Sets *@moved to how far its symbol is from where it was linked. */
static BS_NOTRACE int follow(const struct pass *pass, const struct entry *entry,
			     struct symbol *symbol, u64 *moved)
{
	const struct module_file *file = pass->file;
	const char *name;
	u64 address;

	if (!read_symbol(pass, entry->symbol, symbol))
		return bs_fail(
			pass->error,
			"a relocation names symbol %u, which it does not have",
			entry->symbol);
	name = string_in(file, &pass->names, symbol->name);
	if (symbol->section == file->imports && *name) {
		address = pass->to->find(pass->to, name);
		if (!address)
			return bs_fail(
				pass->error,
				"Unknown symbol %s: neither the kernel nor a loaded module exports it",
				name);
		*moved = address - symbol->value;
	} else if (symbol->section == SHN_UNDEF || symbol->section == SHN_ABS) {
		*moved = 0;
	} else {
		*moved = (symbol->section == file->messages ?
				  pass->to->messages_address :
				  pass->to->address) -
			 file->start;
	}
	return 0;
}

/* Moves @entry to the relocation at its symbol, which is most often just before it. */
static BS_NOTRACE int find_partner(const struct pass *pass, u64 index,
				   u64 place, struct entry *entry)
{
	u64 count = pass->table.size / pass->entry_size;

	for (u64 back = 1; back < count; back++) {
		*entry = entry_at(pass, (index + count - back) % count);
		if (entry->place == place && entry->symbol)
			return 0;
	}
	return bs_fail(pass->error,
		       "a relocation's other half, at %#llx, is missing",
		       place);
}

static BS_NOTRACE int fill(const struct pass *pass, u64 index,
			   const struct relocation *how)
{
	const struct module_file *file = pass->file;
	struct entry entry = entry_at(pass, index);
	u64 offset = entry.place - file->start + how->skip,
	    shift = pass->to->address - file->start;
	u64 mask = ~0ULL >> (64 - max(how->bits, (u8)1)) << how->at;
	u64 moved, value, word;
	struct symbol symbol;

	if (follow(pass, &entry, &symbol, &moved))
		return -1;
	if (how->base == UNMOVED)
		return 0;
	if (offset >= file->stored_size ||
	    how->size > file->stored_size - offset)
		return bs_fail(
			pass->error,
			"a relocation is for %#llx, which is not in the module",
			entry.place);
	if (how->base == FROM_PARTNER &&
	    (find_partner(pass, index, symbol.value, &entry) ||
	     follow(pass, &entry, &symbol, &moved)))
		return -1;

	word = file->machine->big_endian ?
		       get_be(pass->to->memory + offset, how->size) :
		       get_le(pass->to->memory + offset, how->size);
	value = symbol.value + moved + entry.addend + how->round;
	/* Without addends, a word has what it was linked with. */
	if (pass->table.type == SHT_REL)
		value = word + moved - (how->base == FROM_PLACE ? shift : 0);
	else if (how->base == FROM_PLACE || how->base == FROM_PARTNER)
		value -= entry.place + shift;
	else if (how->base == FROM_PAGE)
		value = ALIGN_DOWN(value, 4096) -
			ALIGN_DOWN(entry.place + shift, 4096);
	else if (how->base == FROM_TOC)
		value -= pass->to->toc;
	else if (how->base == THE_TOC)
		value = pass->to->toc;
	if (how->reach && (value + (1ULL << (how->reach - 1))) >> how->reach)
		return bs_fail(pass->error,
			       "the relocation at %#llx cannot reach \"%s\"",
			       entry.place,
			       string_in(file, &pass->names, symbol.name));

	word = (word & ~mask) | (value >> how->shift << how->at & mask);
	(file->machine->big_endian ? put_be : put_le)(pass->to->memory + offset,
						      how->size, word);
	return 0;
}

static BS_NOTRACE int relocate(struct pass *pass)
{
	const struct module_file *file = pass->file;

	pass->symbols = section_at(file, pass->table.link);
	pass->names = section_at(file, pass->symbols.link);
	pass->entry_size = (size_t)file->machine->word_size *
			   (pass->table.type == SHT_RELA ? 3 : 2);
	if (pass->symbols.type != SHT_SYMTAB || !pass->symbols.link)
		return bs_fail(
			pass->error,
			"it is stripped of the symbols that its relocations need");
	for (u64 i = 0; (i + 1) * pass->entry_size <= pass->table.size; i++) {
		u32 type = entry_at(pass, i).type;
		bool known = !type;

		for (const struct relocation *how = file->machine->relocations;
		     how->size; how++) {
			if (how->type == type && fill(pass, i, how))
				return -1;
			known |= how->type == type;
		}
		if (!known)
			return bs_fail(
				pass->error,
				"it has an unknown relocation, of type %u",
				type);
	}
	return 0;
}

int module_place(const struct module_file *file, const struct placement *to,
		 struct bs_error *error)
{
	struct pass pass = { .file = file, .to = to, .error = error };
	bool relocated = false;

	for (unsigned int i = 1; i < file->nr_sections; i++) {
		struct section s = section_at(file, i);

		if (s.flags & SHF_ALLOC && s.size && s.type != SHT_NOBITS)
			memcpy(to->memory + (s.address - file->start),
			       file->bytes + s.offset, s.size);
	}
	for (unsigned int i = 1; i < file->nr_sections; i++) {
		pass.table = section_at(file, i);
		if ((pass.table.type != SHT_RELA &&
		     pass.table.type != SHT_REL) ||
		    !(section_at(file, pass.table.info).flags & SHF_ALLOC))
			continue;
		if (relocate(&pass))
			return -1;
		relocated = true;
	}
	return relocated ? 0 :
			   bs_fail(error, "it is stripped of its relocations");
}
