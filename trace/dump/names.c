// SPDX-License-Identifier: MIT
/* The packed dump's names and types, for just what it mentions; and any failure. */
#include <trace/dump/packed.h>

#define PAGES_PER_SIGN_OF_LIFE 256
#define SEEN_SIZE 1024

/* What has names to give refers to this, and so links this file. */
const char bs_use_names;

static struct bs_packer *packer;
static const struct bs_image *image; /* the one that a dump can describe */
/* Sites and enumerations that went out lately. A repeat only wastes a line. */
static u32 seen[SEEN_SIZE];

static bool is_new(u32 key)
{
	u32 *slot = &seen[key * 0x9e3779b1U % (SEEN_SIZE - 3)];
	bool new = *slot != key;

	*slot = key;
	return new;
}

static void put_enumeration(u32 type)
{
	u32 index = BS_TYPE_ENUM(type);
	const u32 *row = image->symtab.types + index + 1;

	/* Odd, as no site's address is. */
	if (!index || !is_new(index << 1 | 1))
		return;
	for (u32 i = 0; i < image->symtab.types[index]; i++, row += 3)
		BS_PUT(&packer->lines, BS_ITEM_ENUMERATOR,
		       image->symtab.names + row[2], index, i, bs_get64(row));
}

static void put_symbol(u32 recorded)
{
	const struct bs_symtab *symtab = &image->symtab;
	const struct bs_symbol *symbol =
		bs_find_symbol(symtab, bs_address(symtab, recorded));
	const u32 *signature;
	struct bs_item item;

	if (!symbol ||
	    image->symbol_marks[symbol - symtab->symbols] & BS_SYMBOL_DUMPED)
		return;
	image->symbol_marks[symbol - symtab->symbols] |= BS_SYMBOL_DUMPED;
	signature = image->symtab.types + symbol->signature;
	item = (struct bs_item){ BS_ITEM_SYMBOL,
				 3,
				 2,
				 { symbol->start, symbol->size, *signature },
				 { image->symtab.names + symbol->name,
				   image->symtab.names + symbol->file } };
	put_enumeration(*signature);
	for (u32 i = 0;
	     bs_has_option(BS_OPT_ARGS) && i < BS_TYPE_SLOT(*signature); i++) {
		put_enumeration(signature[1 + 2 * i]);
		item.numbers[item.nr_numbers++] = signature[1 + 2 * i];
		item.strings[item.nr_strings++] = image->symtab.names +
						  signature[2 + 2 * i];
	}
	bs_put_item(&packer->lines, &item);
}

static void put_names(const struct bs_event *event)
{
	if (event->type == BS_EVENT_MESSAGE || event->type == BS_EVENT_TEXT) {
		if (is_new(event->ip))
			bs_put_site(packer, event->ip);
	} else if (event->type != BS_EVENT_EXIT ||
		   event->costs & BIT(BS_COST_LONG_EXIT)) {
		put_symbol(event->ip);
	}
	if (event->type == BS_EVENT_CALL)
		put_symbol(event->caller - 1);
	/* Any of a message's words may be for a %pS. */
	if (event->type == BS_EVENT_MESSAGE || event->type == BS_EVENT_STACK)
		for (u32 i = 0; i < event->nr_words; i++)
			put_symbol(event->words[i] -
				   (event->type == BS_EVENT_STACK));
}

static void put_names_in_ring(const struct bs_extent *extent)
{
	struct bs_cursor *cursor = &packer->cursor;

	bs_rewind(cursor, extent);
	while (bs_copy_page(cursor, extent->cpu)) {
		/* A large ring with few names must not look like a hang. */
		if (!((cursor->seq - extent->seq) % PAGES_PER_SIGN_OF_LIFE)) {
			bs_put_cpu(packer, extent);
			bs_end_items(&packer->lines);
		}
		bs_decode_start(&cursor->decoder, cursor->copy.data,
				cursor->copy.words);
		while (bs_decode_next(&cursor->decoder, &cursor->next) > 0)
			put_names(&cursor->next);
	}
}

static void put_rows(const struct bs_stack_row *rows, u32 count)
{
	for (u32 i = 0; i < count; i++)
		put_symbol(rows[i].ip - !rows[i].exact);
}

void bs_put_names(struct bs_packer *to, const struct bs_boot *boot,
		  const struct bs_backtrace *stack)
{
	packer = to;
	image = bs_images();
	memset(seen, 0, sizeof(seen));
	for (u32 i = 0; i < image->symtab.nr_symbols; i++)
		image->symbol_marks[i] &= ~BS_SYMBOL_DUMPED;

	if (packer->reader.layout.failure)
		bs_put_failure(&packer->lines, &bs_state.failure,
			       boot ? boot->log : NULL);
	put_rows(bs_state.failure.rows, bs_state.failure.nr_rows);
	for (unsigned int i = 0; boot && i < boot->nr_steps; i++)
		put_symbol(bs_recorded((unsigned long)boot->steps[i].function));
	if (stack)
		put_rows(stack->rows, stack->count);
	for_each_extent(packer, extent)
		put_names_in_ring(extent);
}

void bs_find_text(const u32 *payload, size_t words, bool *is_text)
{
	bs_find_strings(bs_message_site(*payload)->format, payload, words,
			is_text);
}
