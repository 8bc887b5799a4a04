// SPDX-License-Identifier: MIT
/* printf, globs and numbers agree with the C library. */
#include <errno.h>
#include <fnmatch.h>

#include "property.h"

static void check_format(void)
{
	static const char *const sizes[] = { "hh", "h", "", "l", "ll", "z" };
	static const char *const fields[] = { "",   "1",  "7",	 "25",
					      ".0", ".5", "12.9" };
	char flags[4], format[64], ours[96], theirs[96],
		kind = "diuxXo"[below(6)];
	const char *size = PICK(sizes), *field = PICK(fields);
	u64 value = (random64() >> below(64)) * (below(2) ? 1 : ~0ULL);
	size_t room = below(sizeof(ours)) + 1;
	struct bs_buffer buffer;
	struct bs_out *out = bs_buffer(&buffer, ours, room);
	int length;

	/* The # flag is Linux's, which differs from C's for zero. */
	random_text(flags, sizeof(flags), "-+ 0");
	snprintf(format, sizeof(format), "a%%%s%s%s%c%%%%%%%ss", flags, field,
		 size, kind, field);
	if (*size == 'l' || *size == 'z') {
		bs_printf(out, format, value, "string");
		length = snprintf(theirs, room, format, value, "string");
	} else {
		bs_printf(out, format, (int)value, "string");
		length = snprintf(theirs, room, format, (int)value, "string");
	}
	CHECK(!strcmp(ours, theirs) && buffer.length == (size_t)length);
}

static void check_glob(void)
{
	static const char *const parts[] = { "a",     "b",   "_",    "*",
					     "*",     "?",   "[ab]", "[!a]",
					     "[a-c]", "[]a]" };
	char pattern[64] = "", text[8];
	struct bs_buffer buffer;

	bs_buffer(&buffer, pattern, sizeof(pattern));
	for (size_t left = below(6); left; left--)
		bs_printf(&buffer.out, "%s", PICK(parts));
	random_text(text, sizeof(text), "aabc_]");
	CHECK(bs_glob(bs_span(pattern), bs_span(text)) ==
	      !fnmatch(pattern, text, 0));

	random_text(pattern, 10, "a[]!-*");
	bs_glob(bs_span(pattern), bs_span(text));
}

static void check_number(void)
{
	char text[24], *end;
	u64 ours, theirs;
	bool valid;

	random_text(text, sizeof(text), below(8) ? "0123456789" : "19a/:");
	errno = 0;
	theirs = strtoull(text, &end, 10);
	valid = *text && !*end && !errno;
	CHECK(bs_parse_number(bs_span(text), &ours) == valid &&
	      (!valid || ours == theirs));
}

void test_one(void)
{
	for (int i = 0; i < 20; i++) {
		check_format();
		check_glob();
		check_number();
	}
}
