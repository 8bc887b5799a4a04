// SPDX-License-Identifier: MIT
#include <kernel/shell/words.h>

static __always_inline bool is_blank(char c)
{
	return c == ' ' || c == '\t' || c == '\r';
}

/* Copies one word without its quotes. Returns what follows it, or NULL. */
static const char *copy_word(const char *p, char **storage,
			     struct bs_error *error)
{
	char *to = *storage, quote = 0;

	for (; *p && (quote ||
		      !(is_blank(*p) || *p == ';' || *p == '>' || *p == '|'));
	     p++) {
		if (quote ? *p == quote : *p == '"' || *p == '\'') {
			quote = (char)(quote ? 0 : *p);
			continue;
		}
		if (!quote && (*p == '<' || *p == '&')) {
			bs_fail(error,
				"this shell has no %c; quote it if it is text",
				*p);
			return NULL;
		}
		if (*p == '\\' && p[1] &&
		    (!quote || (quote == '"' && (p[1] == '"' || p[1] == '\\'))))
			p++;
		*to++ = *p;
	}
	if (quote) {
		bs_fail(error, "a %c is not closed", quote);
		return NULL;
	}
	*to++ = '\0';
	*storage = to;
	return p;
}

int split_words(const char **line, char *storage, struct words *words,
		struct bs_error *error)
{
	bool wants_target = false;
	const char *p = *line;
	size_t count = 0;

	words->target = NULL;
	words->nr_pipes = 0;
	while (*p && *p != ';') {
		if (is_blank(*p)) {
			p++;
		} else if (*p == '#') {
			p += bs_span(p).size;
		} else if (*p == '>') {
			if (wants_target || words->target)
				return bs_fail(error,
					       "a command takes one > or >>");
			wants_target = true;
			words->append = p[1] == '>';
			p += 1 + words->append;
		} else if (count == MAX_WORDS) {
			return bs_fail(error, "a command has at most %d words",
				       MAX_WORDS);
		} else if (*p == '|') {
			if (!count || !words->list[count - 1] || wants_target ||
			    words->target)
				return bs_fail(
					error,
					"| needs a command before it, with no >");
			if (words->nr_pipes == MAX_PIPES)
				return bs_fail(error,
					       "a line has at most %d pipes",
					       MAX_PIPES);
			words->list[count++] = NULL;
			words->piped_to[words->nr_pipes++] =
				&words->list[count];
			p++;
		} else {
			*(wants_target ? &words->target :
					 &words->list[count++]) = storage;
			wants_target = false;
			p = copy_word(p, &storage, error);
			if (!p)
				return -1;
		}
	}
	if (wants_target)
		return bs_fail(error, "> needs a file");
	if (count && !words->list[count - 1])
		return bs_fail(error, "| needs a command after it");
	words->list[count] = NULL;
	*line = p + !!*p;
	return 0;
}
