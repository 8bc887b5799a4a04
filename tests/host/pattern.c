// SPDX-License-Identifier: MIT
/* grep's patterns match as the C library's do, and no event filter is read out of bounds. */
#include <regex.h>

#include <kernel/shell/pattern.h>
#include <kernel/tracing/fields.h>

#include "property.h"

static void check_against_libc(void)
{
	static const char *const atoms[] = { "a",    "B",   ".",   "[a-b]",
					     "[^a]", "\\.", "[]a]" };
	static const char *const repeats[] = { "", "", "*", "+", "?" };
	char text[128], line[10];
	struct pattern pattern = { text, true, false, below(2) };
	struct bs_buffer buffer;
	struct bs_error error;
	regex_t theirs;

	bs_buffer(&buffer, text, sizeof(text));
	for (size_t branches = 1 + below(2); branches--;) {
		bs_printf(&buffer.out, "%s", below(3) ? "" : "^");
		for (size_t i = 1 + below(4); i--;)
			bs_printf(&buffer.out, "%s%s", PICK(atoms),
				  PICK(repeats));
		bs_printf(&buffer.out, "%s%s", below(3) ? "" : "$",
			  branches ? "|" : "");
	}
	CHECK(!regcomp(&theirs, text,
		       REG_EXTENDED | (pattern.ignores_case ? REG_ICASE : 0)));
	CHECK(!check_pattern(&pattern, &error));
	random_text(line, sizeof(line), "aabB.]");
	CHECK(pattern_is_in(&pattern, bs_span(line)) ==
	      !regexec(&theirs, line, 0, NULL, 0));
	regfree(&theirs);
}

static void check_noise(void)
{
	const u64 args[16] = { 1 };
	const char *at, *error;
	char text[24], format[16], *copy;

	random_text(text, sizeof(text), "aa1==!<~&&||()\"[]\\^* ");
	random_text(format, sizeof(format), "a==%%d0x*");
	at = copy = strdup(text);
	pattern_is_in(&(struct pattern){ copy, below(2), false, false },
		      bs_span("a1"));
	CHECK((run_filter(&at, &(struct occurrence){ format, args, "a", 1, 0 },
			  &error) < 0) == !!error);
	CHECK(at >= copy && at <= copy + strlen(copy));
	free(copy);
}

void test_one(void)
{
	check_against_libc();
	check_noise();
}
