// SPDX-License-Identifier: MIT
/* A query parses to what it was made from, however it is spelled. */
#include <trace/features/dyndbg/query.h>

#include "property.h"

static void put_word(struct bs_out *out, const char *word)
{
	static const char *const quotes[] = { "", "", "\"", "'" };
	static const char *const gaps[] = { " ", "  ", "\t", " \r" };
	const char *quote = PICK(quotes);

	bs_printf(out, "%s%s%s%s", quote, word, quote, PICK(gaps));
}

static const char *maybe_put(struct bs_out *out, const char *keyword,
			     char *value)
{
	if (below(2))
		return NULL;
	value[0] = 'v';
	random_text(value + 1, 8, "ab_*?./");
	put_word(out, keyword);
	put_word(out, value);
	return value;
}

static void put_format(struct bs_out *out, char *format)
{
	random_text(format, 10, "a1 ;#'\"\\\n\t%");
	bs_printf(out, "format \"");
	for (; *format; format++)
		bs_printf(out,
			  below(2) || strchr("\"\\", *format) ? "\\%03o" : "%c",
			  *format);
	bs_printf(out, "\" ");
}

static bool same(const char *a, const char *b)
{
	return a && b ? !strcmp(a, b) : a == b;
}

static void check_command(struct bs_buffer *text)
{
	char values[5][16], copy[1024], *next, op = "+-="[below(3)];
	struct bs_query want = { .first_line = below(500) }, got;
	unsigned int flags = 1 + below(127);
	struct bs_out *out = &text->out;
	struct bs_error error;

	bs_printf(out, below(2) ? "" : " ; # a comment \" \n#;");
	want.module = maybe_put(out, "module", values[0]);
	want.last_line = want.first_line + below(500);
	bs_printf(out, "line %u-%u ", want.first_line, want.last_line);
	want.function = maybe_put(out, "func", values[1]);
	put_format(out, values[2]);
	want.file = maybe_put(out, "file", values[3]);
	want.class = maybe_put(out, "class", values[4]);
	bs_printf(out, "%c", op);
	for (unsigned int bit = 0; BS_FLAG_LETTERS[bit]; bit++)
		if (flags & BIT(bit))
			bs_printf(out, "%c", BS_FLAG_LETTERS[bit]);
	bs_printf(out, "%c-p", below(2) ? ';' : '\n');

	next = memcpy(copy, text->text, text->length + 1);
	CHECK(bs_parse_query(&next, &got, &error) == 1);
	CHECK(same(got.module, want.module) &&
	      same(got.function, want.function));
	CHECK(same(got.file, want.file) && same(got.class, want.class));
	CHECK(same(got.format, values[2]));
	CHECK(got.first_line == want.first_line &&
	      got.last_line == want.last_line);
	CHECK(((0x55 & got.keep) | got.set) == (op == '+' ? 0x55 | flags :
						op == '-' ? 0x55 & ~flags :
							    flags));
	CHECK(bs_parse_query(&next, &got, &error) == 1 && got.keep == ~1U);
	CHECK(bs_parse_query(&next, &got, &error) == 0);
}

/* Whatever the text, parsing ends, and a refusal says why. */
static void check_damaged(const char *good)
{
	static const struct bs_debug_site site = { "va",     "x/vb.c", "vb",
						   "a1 ;\n", NULL,     300 };
	size_t size = strlen(good) + 1;
	char *text = damaged(good, &size), *next = text;
	struct bs_error error = { "" };
	struct bs_query query;
	int result;

	text[size - 1] = '\0';
	while ((result = bs_parse_query(&next, &query, &error)) > 0)
		bs_query_matches(&query, &site);
	CHECK(!result || strchr(error.text, '"'));
	free(text);
}

void test_one(void)
{
	struct bs_buffer buffer;
	char text[1024];

	bs_buffer(&buffer, text, sizeof(text));
	check_command(&buffer);
	for (int i = 0; i < 20; i++)
		check_damaged(text);
}
