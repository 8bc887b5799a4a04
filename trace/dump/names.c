// SPDX-License-Identifier: MIT
/* A dump's names and types, for just what it mentions; its failure and deepest stack. */
#include <trace/dump/describe.h>
#include <trace/features/stage.h>

#define NR_RECENT 32

/* What has names to give refers to this, and so links this file. */
const char bs_use_names;

static bool is_new(struct bs_description *d, u32 key)
{
	u32 *slot = &d->seen[(key * 0x9e3779b1U >> 16) % d->nr_seen];
	bool new = *slot != key;

	*slot = key;
	return new;
}

/* Gives @type with its enumeration's number in the dump: its index, and @shift more. */
static u32 put_enumeration(struct bs_description *d,
			   const struct bs_symtab *symtab, u32 type, u32 shift)
{
	u32 index = BS_TYPE_ENUM(type);
	const u32 *row = symtab->types + index + 1;

	if (!index || index + shift > BS_TYPE_ENUM(~0U))
		return type - BS_TYPE(0, 0, 0, index);
	/* Odd, as no site's address is. */
	if (is_new(d, (index + shift) << 1 | 1))
		for (u32 i = 0; i < symtab->types[index]; i++, row += 3)
			BS_PUT(d->lines, BS_ITEM_ENUMERATOR,
			       symtab->names + row[2], index + shift, i,
			       bs_get64(row));
	return type + BS_TYPE(0, 0, 0, shift);
}

static void put_symbol(struct bs_description *d, const struct bs_symtab *symtab,
		       const struct bs_symbol *symbol, u32 offset, u32 shift)
{
	const u32 *signature = symtab->types + symbol->signature;
	const char *strings[BS_ITEM_STRINGS];
	u64 numbers[BS_ITEM_STRINGS + 1];
	u32 args = 0;

	numbers[0] = symbol->start + offset;
	numbers[1] = (u64)bs_passed_on(signature) << 32 | symbol->size;
	numbers[2] = (u64)bs_own_errors(signature) << 32 |
		     put_enumeration(d, symtab, *signature, shift);
	strings[0] = symtab->names + symbol->name;
	strings[1] = symtab->module ?: symtab->names + symbol->file;
	for (; bs_has_option(BS_OPT_ARGS) && args < BS_TYPE_SLOT(*signature);
	     args++) {
		numbers[3 + args] = put_enumeration(
			d, symtab, signature[1 + 2 * args], shift);
		strings[2 + args] = symtab->names + signature[2 + 2 * args];
	}
	bs_put_values(d->lines, BS_ITEM_SYMBOL, numbers, 3 + args, strings,
		      2 + args);
}

void bs_put_symbol(struct bs_description *d, u32 recorded)
{
	const struct bs_image *image = bs_images();
	const struct bs_symtab *symtab = &image->symtab;
	const struct bs_symbol *symbol =
		bs_find_symbol(symtab, bs_address(symtab, recorded));

	if (!symbol ||
	    image->symbol_marks[symbol - symtab->symbols] & BS_SYMBOL_DUMPED)
		return;
	image->symbol_marks[symbol - symtab->symbols] |= BS_SYMBOL_DUMPED;
	put_symbol(d, symtab, symbol, 0, 0);
}

/* A module's names all go, once however often it was loaded. */
static void put_modules(struct bs_description *d)
{
	const struct bs_symtab *program = &bs_images()->symtab;
	u32 shift = bs_count_types(program);

	for (const struct bs_symtab *symtab = program->next;
	     symtab && symtab->module; symtab = symtab->next) {
		const u64 *note = ((const struct bs_module *)symtab)->note;
		const struct bs_symtab *first = program->next;

		bs_put_values(d->lines, BS_ITEM_MODULE, note, BS_M_NAME,
			      &symtab->module, 1);
		while (first->symbols != symtab->symbols)
			first = first->next;
		if (first != symtab)
			continue;
		for (u32 i = 0; i < symtab->nr_symbols; i++)
			put_symbol(d, symtab, &symtab->symbols[i],
				   note[BS_M_COPY], shift);
		shift += bs_count_types(symtab);
	}
}

/* Unless features/filter/fail.c is linked. */
__attribute__((__weak__)) const u64 *bs_injection(unsigned int index)
{
	return NULL;
}

static void put_injections(struct bs_description *d)
{
	static const u64 any[BS_INJECTION_WORDS] = { 1, 0, ~0ULL, BS_ANY_IP };
	const struct bs_failure *failure = bs_state.failure;
	const u64 *row;

	/* The rows do not outlast a reset, but the anchor shows that there was a table. */
	if (failure && failure->flags & BS_FAILURE_PREVIOUS_BOOT &&
	    bs_state.anchor.places[BS_AT_INJECTIONS]) {
		bs_put_values(d->lines, BS_ITEM_INJECTION, any,
			      BS_INJECTION_WORDS, NULL, 0);
		return;
	}
	for (unsigned int i = 0; (row = bs_injection(i)); i++) {
		bs_put_values(d->lines, BS_ITEM_INJECTION, row,
			      BS_INJECTION_WORDS, NULL, 0);
		bs_put_symbol(d, row[BS_I_IP]);
	}
}

static void put_site(struct bs_description *d, u32 recorded)
{
	const struct bs_message_site *site = bs_message_site(recorded);

	/* The description has the stages' marks. */
	if (site != &bs_stage_marks[0] && site != &bs_stage_marks[1] &&
	    is_new(d, recorded))
		BS_PUT(d->lines, BS_ITEM_SITE,
		       BS_STRINGS(site->origin, site->format ?: ""), recorded,
		       site->named);
}

/* False if a preempted writer has taken @page for new records: a site would be no address. */
static bool put_names_in_long(struct bs_description *d, const u32 *record,
			      const struct bs_page *page, u32 seq)
{
	const u32 *payload = record + BS_LONG_HEADER_WORDS;
	u32 header = READ_ONCE(record[1]), first = READ_ONCE(*payload);
	enum bs_long_type type = bs_layout_type(header);
	size_t words = header >> 8;

	if (READ_ONCE(page->seq) != seq)
		return false;
	if (type == BS_LONG_ENTRY || type == BS_LONG_EXIT)
		bs_put_symbol(d, first);
	if (type == BS_LONG_MESSAGE || type == BS_LONG_TEXT)
		put_site(d, first);
	/* Any of a message's words may be for a %pS. */
	for (size_t i = 1; type == BS_LONG_MESSAGE && i < words; i++)
		bs_put_symbol(d, payload[i]);
	for (size_t i = 0; type == BS_LONG_STACK && i < words; i++)
		bs_put_symbol(d, payload[i] - 1);
	return true;
}

/* A page's latest addresses spare most searches. They are kept as complements. */
static __always_inline u32 *recent_at(u32 *recent, u32 recorded)
{
	return &recent[recorded / 16 % NR_RECENT];
}

static void put_function(struct bs_description *d, u32 *recent, u32 recorded)
{
	if (*recent_at(recent, recorded) != ~recorded)
		bs_put_symbol(d, recorded);
	*recent_at(recent, recorded) = ~recorded;
}

/* Most records are short exits, and entries that were met before. */
static noinline const u32 *skip_known(const u32 *record, const u32 *end,
				      u32 *recent)
{
	for (; record < end; record += 2) {
		u32 tag = *record & BS_TAG_MASK;

		if (tag > BS_TAG_EXIT &&
		    (tag != BS_TAG_ENTRY ||
		     *recent_at(recent, record[1]) != ~record[1]))
			break;
	}
	return record;
}

void bs_put_names_in(struct bs_description *d, const struct bs_page *page,
		     u32 seq)
{
	const u32 *record = page->data, *end = record + page->words;
	u32 recent[NR_RECENT];

	/* For a stream that stops short of its last description. */
	if (bs_state.stream.line)
		put_injections(d);
	bs_zero(recent, sizeof(recent));
	for (size_t size;; record += size) {
		unsigned int tag;

		record = skip_known(record, end - 1, recent);
		size = bs_record_size(record, end);
		if (!size)
			return;
		tag = record[0] & BS_TAG_MASK;
		if (tag == BS_TAG_ENTRY || tag == BS_TAG_CALL)
			put_function(d, recent, record[1]);
		if (tag == BS_TAG_CALL)
			put_function(d, recent, record[2] - 1);
		if (tag == BS_TAG_LONG &&
		    !put_names_in_long(d, record, page, seq))
			return;
	}
}

static void put_rows(struct bs_description *d, const struct bs_stack_row *rows,
		     u32 count)
{
	for (u32 i = 0; i < count; i++)
		bs_put_symbol(d, rows[i].ip - !rows[i].exact);
}

static void put_stack(struct bs_description *d)
{
	const struct bs_stack_row *rows = d->stack->rows;

	for (unsigned int i = 0; i < d->stack->count; i++)
		BS_PUT(d->lines, BS_ITEM_FRAME, "", i, rows[i].ip, rows[i].size,
		       rows[i].exact);
	put_rows(d, rows, d->stack->count);
}

void bs_put_details(struct bs_description *d)
{
	const struct bs_image *image = bs_images();
	const struct bs_failure *failure = bs_state.failure;
	const struct bs_boot *boot = d->boot;

	/* A stream's pages are gone, so its names are repeated from the marks. */
	for (u32 i = 0; i < image->symtab.nr_symbols; i++) {
		bool again = bs_state.stream.line &&
			     image->symbol_marks[i] & BS_SYMBOL_DUMPED;

		image->symbol_marks[i] &= ~BS_SYMBOL_DUMPED;
		if (again)
			bs_put_symbol(d,
				      bs_state.base +
					      image->symtab.symbols[i].start);
	}
	BS_PUT(d->lines, BS_ITEM_EVIDENCE, "",
	       bs_state.active_sets & (BIT(BS_SET_FILTER) |
				       BIT(BS_SET_NOTRACE) | BS_BY_THREAD));
	put_modules(d);
	put_injections(d);
	if (failure) {
		bs_put_failure(d->lines, failure, boot ? boot->log : NULL);
		put_rows(d, failure->rows, failure->nr_rows);
	}
	for (unsigned int i = 0; boot && i < boot->nr_steps; i++)
		bs_put_symbol(d, bs_recorded(bs_code_address(
					 boot->steps[i].function)));
	/* Both copies of a description must be the same. */
	if (!d->stack && bs_plug_of(deepest_stack))
		d->stack = bs_plugged(deepest_stack)();
	if (d->stack)
		put_stack(d);
}

void bs_find_text(const u32 *payload, size_t words, bool *is_text)
{
	bs_find_strings(bs_message_site(*payload)->format, payload, words,
			is_text);
}
