// SPDX-License-Identifier: MIT
/* The names and types in a guest's memory, as a dump's items. */
#include <tools/bootscope/input/guest.h>
#include <trace/format/tables.h>

#define MAX_SYMBOLS 200000
#define MAX_ENUMERATORS 200000
#define MAX_NOTES 65536

struct tables {
	struct bs_lines *lines;
	size_t symbols_left, enumerators_left;
	void *seen; /* enumerations, by their numbers in the dump */
	/* Of one image: */
	u64 symbols, count, names, types;
	u32 offset, shift; /* of its addresses, and of those numbers */
	u64 module; /* its name */
};

static u32 type_word(const struct tables *t, u64 index)
{
	return number_at(t->types + 4 * index, 4);
}

/* Gives the type at @at, with its enumeration's number. */
static u32 put_type(struct tables *t, u64 at)
{
	u32 type = type_word(t, at), index = BS_TYPE_ENUM(type);

	if (!index || index + t->shift > BS_TYPE_ENUM(~0U))
		return type - BS_TYPE(0, 0, 0, index);
	if (is_new(&t->seen, index + t->shift))
		for (u64 i = 0, row = index + 1;
		     i < type_word(t, index) && t->enumerators_left;
		     i++, row += 3, t->enumerators_left--)
			BS_PUT(t->lines, BS_ITEM_ENUMERATOR,
			       string_at(t->names + type_word(t, row + 2)),
			       index + t->shift, i,
			       (u64)type_word(t, row + 1) << 32 |
				       type_word(t, row));
	return type + BS_TYPE(0, 0, 0, t->shift);
}

static void put_symbol(struct tables *t, const struct bs_symbol *symbol)
{
	u64 numbers[3 + BS_MAX_ARGS] = { symbol->start + t->offset,
					 symbol->size,
					 put_type(t, symbol->signature) };
	u32 args = GET(guest.state, OPTIONS) & BIT(BS_OPT_ARGS) ?
			   min(BS_TYPE_SLOT(numbers[2]), (u64)BS_MAX_ARGS) :
			   0;
	const char *strings[2 + BS_MAX_ARGS];

	for (u32 i = 0; i < args; i++)
		numbers[3 + i] = put_type(t, symbol->signature + 1 + 2 * i);
	strings[0] = string_at(t->names + symbol->name);
	strings[1] = string_at(t->module ?: t->names + symbol->file);
	for (u32 i = 0; i < args; i++)
		strings[2 + i] = string_at(
			t->names + type_word(t, symbol->signature + 2 + 2 * i));
	bs_put_values(t->lines, BS_ITEM_SYMBOL, numbers, 3 + args, strings,
		      2 + args);
}

/* All of them: a name that the trace does not use costs some twenty bytes. */
static void put_image(struct tables *t)
{
	struct bs_symbol symbol;

	for (u64 i = 0; i < t->count && t->symbols_left &&
			read_words(t->symbols + i * sizeof(symbol), &symbol,
				   sizeof(symbol));
	     i++, t->symbols_left--)
		put_symbol(t, &symbol);
	t->shift += (t->names - t->types) / 4;
}

static void put_modules(struct tables *t)
{
	u64 note[BS_MODULE_NOTE_WORDS];
	void *notes = NULL, *copies = NULL;
	size_t left = MAX_NOTES;

	for (u64 at = guest.anchor->places[BS_AT_MODULES];
	     at && left-- && is_new(&notes, at); at = note[BS_M_NEXT]) {
		for (size_t i = 0; i < ARRAY_SIZE(note); i++)
			note[i] = number_at(at + 8 * i, 8);
		bs_put_values(t->lines, BS_ITEM_MODULE, note, BS_M_NAME,
			      &(const char *){ string_at(note[BS_M_NAME]) }, 1);
		t->symbols = note[BS_M_SYMBOLS];
		t->count = note[BS_M_NR_SYMBOLS];
		t->names = note[BS_M_NAMES];
		t->types = note[BS_M_TYPES];
		t->offset = note[BS_M_COPY];
		t->module = note[BS_M_NAME];
		if (is_new(&copies, t->offset))
			put_image(t);
	}
	free_set(notes);
	free_set(copies);
}

bool put_tables(struct bs_lines *lines)
{
	const u64 *places = guest.anchor->places;
	struct tables t = { lines,
			    MAX_SYMBOLS,
			    MAX_ENUMERATORS,
			    .symbols = places[BS_AT_SYMBOLS],
			    .count = number_at(places[BS_AT_NR_SYMBOLS], 4),
			    .names = places[BS_AT_NAMES],
			    .types = places[BS_AT_TYPES] };
	bool has_names = t.count && number_at(t.symbols + 4, 4);

	put_image(&t);
	put_modules(&t);
	free_set(t.seen);
	return has_names;
}
