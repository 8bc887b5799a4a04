// SPDX-License-Identifier: MIT
#include <trace/format/lines.h>

#define ITEMS_PER_BLOCK 64

/* The low 24 of @bits. */
static char *put_digits(char *to, u32 bits)
{
	to[0] = BS_BASE64[bits >> 18 & 63];
	to[1] = BS_BASE64[bits >> 12 & 63];
	to[2] = BS_BASE64[bits >> 6 & 63];
	to[3] = BS_BASE64[bits & 63];
	return to + 4;
}

void bs_write_line(struct bs_lines *lines)
{
	char text[96], *body = text + sizeof(BS_PACKED_MARKER) - 1, *p = body;
	u8 *byte = lines->bytes;

	/* No initialiser: a streamed page must not call the firmware's memset(). */
	for (size_t i = 0; i < sizeof(BS_PACKED_MARKER) - 1; i++)
		text[i] = BS_PACKED_MARKER[i];
	*p++ = lines->version;
	p = put_digits(p, lines->number++);
	*p++ = BS_BASE64[lines->flags];
	byte[lines->size] = byte[lines->size + 1] = 0;
	for (; byte < lines->bytes + lines->size; byte += 3)
		p = put_digits(p, byte[0] << 16 | byte[1] << 8 | byte[2]);
	p -= byte - (lines->bytes + lines->size);
	p = put_digits(p, bs_text_crc(body, p));
	*p++ = '\n';
	/* In one piece, so that no other output lands inside it. */
	lines->out->write(lines->out, text, p - text);
	lines->flags &= ~BS_LINE_FIRST;
	lines->size = 0;
}

void bs_put_byte(struct bs_lines *lines, u8 byte)
{
	if (lines->size == BS_LINE_BYTES)
		bs_write_line(lines);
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
	bs_write_line(lines);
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
