// SPDX-License-Identifier: MIT
/* The command line and the shell give back the words that were quoted. */
#include <boot/cmdline.h>
#include <kernel/shell/words.h>

#include "property.h"

static void check_cmdline(void)
{
	static const char *const forms[] = { " p=\"%s\"", "  \"p=%s\"\t" };
	char values[4][12], line[128], word[128];
	const char *next = line;
	struct bs_buffer buffer;
	bool unclosed;

	bs_buffer(&buffer, line, sizeof(line));
	for (size_t i = 0; i < ARRAY_SIZE(values); i++) {
		random_text(values[i], sizeof(values[i]), "ab =;'$-");
		bs_printf(&buffer.out, PICK(forms), values[i]);
	}
	for (size_t i = 0; i < ARRAY_SIZE(values); i++) {
		CHECK(cmdline_next(&next, word, &unclosed) && !unclosed);
		CHECK(!strcmp(cmdline_match(word, "p="), values[i]));
		CHECK(!cmdline_match(word, "pp") &&
		      !cmdline_match(word, "*.p"));
	}
	CHECK(!cmdline_next(&next, word, &unclosed));
}

static void check_shell(void)
{
	char values[4][12], line[256], storage[257];
	const char *next = line;
	struct bs_buffer buffer;
	struct bs_error error;
	struct words words;

	bs_buffer(&buffer, line, sizeof(line));
	for (size_t i = 0; i < ARRAY_SIZE(values); i++) {
		random_text(values[i], sizeof(values[i]), "a >;#|'\"\\");
		bs_printf(&buffer.out, i == 3 ? ">>''" : " \"\"");
		for (const char *c = values[i]; *c; c++)
			bs_printf(&buffer.out,
				  below(2) || *c == '\'' ? "\\%c" : "'%c'", *c);
	}
	CHECK(!split_words(&next, storage, &words, &error) && !*next);
	for (size_t i = 0; i < 3; i++)
		CHECK(!strcmp(words.list[i], values[i]));
	CHECK(!words.list[3] && words.append &&
	      !strcmp(words.target, values[3]));
}

/* Neither writes more than it promises to, whatever the line. */
static void check_noise(void)
{
	char line[40], *storage;
	struct bs_error error;
	struct words words;
	const char *next;
	bool unclosed;

	random_text(line, sizeof(line), "aa  =>;#|'\"\"\\");
	storage = malloc(strlen(line) + 1);
	for (next = line; cmdline_next(&next, storage, &unclosed);)
		;
	for (next = line;
	     *next && !split_words(&next, storage, &words, &error);)
		;
	free(storage);
}

void test_one(void)
{
	check_cmdline();
	check_shell();
	for (int i = 0; i < 20; i++)
		check_noise();
}
