// SPDX-License-Identifier: MIT
#include <trace/format/lines.h>

#define ITEMS_PER_BLOCK 64

/* The top @digits of @bits's low 24. */
static char *put_digits(char *to, u32 bits, unsigned int digits)
{
	for (unsigned int i = 0; i < digits; i++)
		*to++ = BS_BASE64[bits >> (18 - 6 * i) & 63];
	return to;
}

static void write_line(struct bs_lines *lines)
{
	char text[96], *body = text + sizeof(BS_PACKED_MARKER) - 1, *p = body;

	/* No initialiser: a streamed page must not call the firmware's memset(). */
	for (size_t i = 0; i < sizeof(BS_PACKED_MARKER) - 1; i++)
		text[i] = BS_PACKED_MARKER[i];
	*p++ = lines->version;
	p = put_digits(p, lines->number++, 4);
	*p++ = BS_BASE64[lines->flags];
	for (unsigned int at = 0; at < lines->size; at += 3) {
		unsigned int count = min(lines->size - at, 3U);
		u32 bits = 0;

		for (unsigned int i = 0; i < count; i++)
			bits |= (u32)lines->bytes[at + i] << (16 - 8 * i);
		p = put_digits(p, bits, count + 1);
	}
	p = put_digits(p, bs_text_crc(body, p), 4);
	*p++ = '\n';
	/* In one piece, so that no other output lands inside it. */
	lines->out->write(lines->out, text, p - text);
	lines->flags &= ~BS_LINE_FIRST;
	lines->size = 0;
}

void bs_put_byte(struct bs_lines *lines, u8 byte)
{
	if (lines->size == BS_LINE_BYTES)
		write_line(lines);
	lines->bytes[lines->size++] = byte;
}

void bs_begin_block(struct bs_lines *lines, enum bs_block_kind kind)
{
	lines->flags = kind << BS_LINE_KIND_SHIFT | BS_LINE_FIRST;
	lines->size = 0;
}

void bs_end_block(struct bs_lines *lines)
{
	lines->flags |= BS_LINE_LAST;
	write_line(lines);
}

void bs_end_items(struct bs_lines *lines)
{
	struct bs_values end;

	if (!lines->nr_items)
		return;
	end.kind = BS_ITEM_END;
	end.nr_numbers = end.nr_strings = 0;
	lines->encode(lines, &end);
	bs_end_block(lines);
	lines->nr_items = 0;
}

void bs_put_values(struct bs_lines *lines, enum bs_item_kind kind,
		   const u64 *numbers, u32 nr_numbers,
		   const char *const *strings, u32 nr_strings)
{
	struct bs_values item = { kind, nr_numbers, nr_strings, numbers,
				  strings };

	if (!lines->nr_items)
		bs_begin_block(lines, BS_BLOCK_ITEMS);
	lines->encode(lines, &item);
	if (++lines->nr_items == ITEMS_PER_BLOCK)
		bs_end_items(lines);
}

void bs_end_lines(struct bs_lines *lines)
{
	bs_end_items(lines);
	bs_begin_block(lines, BS_BLOCK_END);
	bs_end_block(lines);
}
