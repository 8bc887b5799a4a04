// SPDX-License-Identifier: MIT
/* The raw dump's blocks, as docs/packed.md specifies them. */
#include <trace/format/lines.h>

/* Seven bits a byte, the low ones first. */
static void put_number(struct bs_lines *lines, u64 number)
{
	do
		bs_put_byte(lines, (number & 127) | (number > 127) << 7);
	while (number >>= 7);
}

static void spell_item(struct bs_lines *lines, const struct bs_values *item)
{
	put_number(lines, item->kind);
	put_number(lines, item->nr_numbers);
	put_number(lines, item->nr_strings);
	for (u32 i = 0; i < item->nr_numbers; i++)
		put_number(lines, item->numbers[i]);
	for (u32 i = 0; i < item->nr_strings; i++) {
		const char *text = item->strings[i];

		do
			bs_put_byte(lines, *text);
		while (*text++);
	}
}

void bs_start_raw(struct bs_lines *lines, struct bs_out *out, u32 number)
{
	bs_start_lines(lines, out, BS_RAW_VERSION, spell_item);
	lines->number = number;
}

void bs_put_raw_page(struct bs_lines *lines, u32 cpu,
		     const struct bs_page *page)
{
	const u8 *byte = (const u8 *)page->data;

	bs_end_items(lines);
	bs_begin_block(lines, BS_BLOCK_PAGE);
	put_number(lines, cpu);
	put_number(lines, page->records_before);
	while (byte < (const u8 *)(page->data + page->words))
		bs_put_byte(lines, *byte++);
	bs_end_block(lines);
}
