// SPDX-License-Identifier: MIT
#include <trace/format/lines.h>

/* The top @digits of @bits's low 24. */
static char *put_digits(char *to, u32 bits, unsigned int digits)
{
	for (unsigned int i = 0; i < digits; i++)
		*to++ = BS_BASE64[bits >> (18 - 6 * i) & 63];
	return to;
}

static void write_line(struct bs_lines *lines)
{
	char text[96] = BS_PACKED_MARKER,
	     *body = text + sizeof(BS_PACKED_MARKER) - 1, *p = body;

	*p++ = BS_PACKED_VERSION;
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

static void put_byte(struct bs_coder *coder, u8 byte)
{
	struct bs_lines *lines = container_of(coder, struct bs_lines, coder);

	if (lines->size == BS_LINE_BYTES)
		write_line(lines);
	lines->bytes[lines->size++] = byte;
}

void bs_begin_block(struct bs_lines *lines, enum bs_block_kind kind)
{
	lines->flags = kind << BS_LINE_KIND_SHIFT | BS_LINE_FIRST;
	lines->size = 0;
	lines->coder.put = put_byte;
	bs_start_encoding(&lines->coder);
}

void bs_end_block(struct bs_lines *lines)
{
	bs_finish_encoding(&lines->coder);
	lines->flags |= BS_LINE_LAST;
	write_line(lines);
}
