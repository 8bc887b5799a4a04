// SPDX-License-Identifier: MIT
#include <trace/format/layout_line.h>

void bs_flush_line(struct bs_line *line)
{
	if (line->used)
		line->to->write(line->to, line->text, line->used);
	line->used = 0;
}

static void write_to_line(struct bs_out *out, const char *text, size_t size)
{
	struct bs_line *line = container_of(out, struct bs_line, out);

	if (size > sizeof(line->text) - line->used) {
		bs_flush_line(line);
		line->to->write(line->to, text, size);
		return;
	}
	memcpy(line->text + line->used, text, size);
	line->used += size;
}

void bs_add_text(struct bs_line *line, const char *text)
{
	size_t used = line->used;

	for (char c; used < sizeof(line->text) && (c = *text); text++)
		line->text[used++] = c;
	line->used = used;
	if (*text)
		write_to_line(&line->out, text, bs_span(text).size);
}

void bs_open_line(struct bs_line *line, struct bs_out **out)
{
	line->out.write = write_to_line;
	line->to = *out;
	line->used = 0;
	*out = &line->out;
}

void bs_close_line(struct bs_line *line, struct bs_out **out)
{
	bs_flush_line(line);
	*out = line->to;
}
