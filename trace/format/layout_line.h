/* SPDX-License-Identifier: MIT */
/* Gathers a line's pieces: a format and a write for each would take most of a graph's time. */
#ifndef TRACE_LAYOUT_LINE_H
#define TRACE_LAYOUT_LINE_H

#include <lib/text.h>

#define BS_SHORT_TEXT 32

struct bs_line {
	struct bs_out out; /* for whatever else is printed into it */
	struct bs_out *to;
	size_t used;
	char text[256];
};

/* Until it is closed, *@out is the line's own. */
void bs_open_line(struct bs_line *line, struct bs_out **out);
void bs_close_line(struct bs_line *line, struct bs_out **out);
void bs_flush_line(struct bs_line *line);
void bs_add_text(struct bs_line *line, const char *text);

/* Where up to BS_SHORT_TEXT characters can go. */
static __always_inline char *bs_line_room(struct bs_line *line)
{
	if (line->used > sizeof(line->text) - BS_SHORT_TEXT)
		bs_flush_line(line);
	return line->text + line->used;
}

/* Reads all @size of @text, which is quickest for a constant, and keeps @kept. */
static __always_inline void bs_add_short(struct bs_line *line, const char *text,
					 size_t size, size_t kept)
{
	__builtin_memcpy(bs_line_room(line), text, size);
	line->used += kept;
}

#define BS_ADD(line, literal) \
	bs_add_short(line, literal, sizeof(literal) - 1, sizeof(literal) - 1)

static __always_inline void bs_add_spaces(struct bs_line *line, size_t count)
{
	for (size_t part; count; count -= part)
		bs_add_short(line, "                ", 16,
			     part = min(count, 16UL));
}

/* Returns how many digits it has. */
static __always_inline size_t bs_add_decimal(struct bs_line *line, u64 value)
{
	size_t count = 1;

	if (value < 10) {
		bs_add_short(line, &(char){ '0' + value }, 1, 1);
		return count;
	}
	for (u64 rest = value; rest >= 10; rest /= 10)
		count++;
	bs_digits(bs_line_room(line) + count, value, 10);
	line->used += count;
	return count;
}

#endif
