// SPDX-License-Identifier: MIT
/*
 * The packed dump: the pages, and all that a host needs to read them. That part
 * goes out twice, before and after, so that no one lost line takes it along.
 */
#include <trace/format/lines.h>
#include <trace/core/state.h>

#define PAGES_PER_SIGN_OF_LIFE 256
#define SEEN_SIZE 1024

static struct bs_lines lines;
static struct bs_layout layout;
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
	const u32 *row = bs_types + index + 1;

	/* Odd, as no site's address is. */
	if (!index || !is_new(index << 1 | 1))
		return;
	for (u32 i = 0; i < bs_types[index]; i++, row += 3)
		BS_PUT(&lines, BS_ITEM_ENUMERATOR, bs_names + row[2], index, i,
		       bs_get64(row));
}

static void put_symbol(u64 address)
{
	const struct bs_symbol *symbol = bs_find_symbol(&bs_image, address);
	const u32 *signature;
	struct bs_item item;

	if (!symbol || bs_symbol_marks[symbol - bs_symbols])
		return;
	bs_symbol_marks[symbol - bs_symbols] = true;
	signature = bs_types + symbol->signature;
	item = (struct bs_item){ BS_ITEM_SYMBOL,
				 3,
				 2,
				 { symbol->start, symbol->size, *signature },
				 { bs_names + symbol->name,
				   bs_names + symbol->file } };
	put_enumeration(*signature);
	for (u32 i = 0;
	     bs_has_option(BS_OPT_ARGS) && i < BS_TYPE_SLOT(*signature); i++) {
		put_enumeration(signature[1 + 2 * i]);
		item.numbers[item.nr_numbers++] = signature[1 + 2 * i];
		item.strings[item.nr_strings++] = bs_names +
						  signature[2 + 2 * i];
	}
	bs_put_item(&lines, &item);
}

static void put_names(const struct bs_event *event)
{
	if (event->type == BS_EVENT_MESSAGE || event->type == BS_EVENT_TEXT) {
		const struct bs_message_site *site = bs_message_site(event->ip);

		if (is_new(event->ip))
			BS_PUT(&lines, BS_ITEM_SITE,
			       BS_STRINGS(site->origin, site->format ?: ""),
			       event->ip, site->named);
	} else if (event->type != BS_EVENT_EXIT ||
		   event->costs & BIT(BS_COST_LONG_EXIT)) {
		put_symbol(bs_address(&bs_image, event->ip));
	}
	if (event->type == BS_EVENT_CALL)
		put_symbol(bs_address(&bs_image, event->caller) - 1);
	/* Any of a message's words may be for a %pS. */
	if (event->type == BS_EVENT_MESSAGE || event->type == BS_EVENT_STACK)
		for (u32 i = 0; i < event->nr_words; i++)
			put_symbol(bs_address(&bs_image, event->words[i]) -
				   (event->type == BS_EVENT_STACK));
}

static void put_cpu(const struct bs_cpu *cpu)
{
	BS_PUT(&lines, BS_ITEM_CPU, "", cpu->id, cpu->cursor.wanted,
	       cpu->cursor.end_ordinal);
}

static void put_names_in_ring(struct bs_cpu *cpu)
{
	struct bs_cursor *cursor = &cpu->cursor;
	u32 first_seq = cursor->seq;

	while (bs_copy_page(cpu)) {
		/* A large ring with few names must not look like a hang. */
		if (!((cursor->seq - first_seq) % PAGES_PER_SIGN_OF_LIFE)) {
			put_cpu(cpu);
			bs_end_items(&lines);
		}
		bs_decode_start(&cursor->decoder, cursor->copy.data,
				cursor->copy.words);
		while (bs_decode_next(&cursor->decoder, &cursor->next) > 0)
			put_names(&cursor->next);
	}
	cursor->seq = first_seq;
}

static void put_stages(const struct bs_boot *boot)
{
	for (unsigned int i = 0; i < boot->nr_stages; i++) {
		const struct bs_stage *stage = &boot->stages[i];

		BS_PUT(&lines, BS_ITEM_STAGE, stage->name, i, stage->start,
		       stage->end, stage->steps);
	}
	for (unsigned int i = 0; i < boot->nr_steps; i++) {
		const struct bs_step *step = &boot->steps[i];

		put_symbol(bs_address(
			&bs_image, bs_recorded((unsigned long)step->function)));
		BS_PUT(&lines, BS_ITEM_STEP, "", i, step->start, step->end,
		       bs_image_offset((unsigned long)step->function),
		       (u32)step->result);
	}
}

static void put_stack(const struct bs_backtrace *stack)
{
	for (unsigned int i = 0; i < stack->count; i++) {
		put_symbol(bs_address(&bs_image, stack->rows[i].ip) -
			   !stack->rows[i].exact);
		BS_PUT(&lines, BS_ITEM_FRAME, "", i, stack->rows[i].ip,
		       stack->rows[i].size, stack->rows[i].exact);
	}
}

static void put_failure(const struct bs_failure *failure,
			const struct bs_log *log)
{
	for (u32 i = 0; i < failure->nr_rows; i++)
		put_symbol(bs_address(&bs_image, failure->rows[i].ip) -
			   !failure->rows[i].exact);
	bs_put_failure(&lines, failure, log);
}

static void put_description(const struct bs_boot *boot,
			    const struct bs_totals *totals,
			    const struct bs_backtrace *stack, u64 now)
{
	const struct bs_layout *l = &layout;

	memset(seen, 0, sizeof(seen));
	memset(bs_symbol_marks, 0, bs_nr_symbols);
	BS_PUT(&lines, BS_ITEM_HEADER, l->tracer, bs_image.word_size,
	       bs_image.base, l->hz, bs_state.init_time, now, l->nr_cpus,
	       l->options, l->epoch, l->count_events, l->skips_calls,
	       totals->kept, totals->overwritten, totals->dropped,
	       totals->too_deep, l->costs[0], l->costs[1], l->costs[2],
	       l->costs[3]);
	bs_for_each_cpu(cpu)
		put_cpu(cpu);
	BS_PUT(&lines, BS_ITEM_PROGRAM,
	       BS_STRINGS(bs_state.name, bs_state.earlier, bs_state.build_id),
	       !!bs_nr_symbols);
	if (l->failure)
		put_failure(l->failure, boot ? boot->log : NULL);
	if (boot)
		put_stages(boot);
	put_stack(stack);
	bs_for_each_cpu(cpu)
		put_names_in_ring(cpu);
	bs_end_items(&lines);
}

static void find_text(const u32 *payload, size_t words, bool *is_text)
{
	bs_find_strings(bs_message_site(*payload)->format, payload, words,
			is_text);
}

static void put_pages(struct bs_cpu *cpu)
{
	u32 first_seq = cpu->cursor.seq, id = cpu->id;

	while (!lines.out->closed && bs_copy_page(cpu)) {
		bs_begin_block(&lines, BS_BLOCK_PAGE);
		bs_code_page(&lines.coder, &id, &cpu->cursor.copy);
		bs_end_block(&lines);
	}
	cpu->cursor.seq = first_seq;
}

void bs_dump_packed(struct bs_out *out, const struct bs_boot *boot)
{
	struct bs_totals totals;
	const struct bs_backtrace *stack;
	u64 now = bs_end_time();
	bool was_muted;

	layout.costs[BS_COST_RECORD] = 0;
	was_muted = bs_begin_reading(&layout, &totals);
	stack = bs_deepest_stack();
	boot = boot ?: bs_state.boot;
	lines.nr_items = 0;
	lines.out = out;
	lines.number = 0;
	lines.coder.find_text = find_text;

	put_description(boot, &totals, stack, now);
	bs_for_each_cpu(cpu)
		put_pages(cpu);
	put_description(boot, &totals, stack, now);
	bs_begin_block(&lines, BS_BLOCK_END);
	bs_end_block(&lines);
	bs_end_reading(was_muted);
}
