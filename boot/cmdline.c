// SPDX-License-Identifier: MIT
#include <boot/cmdline.h>

static __always_inline bool is_space(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

bool cmdline_next(const char **line, char *word, bool *unclosed_quote)
{
	bool quoted = false, in_value = false, opened = false;
	const char *p = *line, *start;
	size_t length = 0;

	while (is_space(*p))
		p++;
	for (start = p; *p && (quoted || !is_space(*p)); p++) {
		/* Only the outermost pair goes: a value may hold more. */
		bool opens = *p == '"' && !opened && !in_value &&
			     (p == start || p[-1] == '=');

		in_value |= p > start && p[-1] == '=';
		quoted ^= *p == '"';
		opened |= opens;
		if (!opens)
			word[length++] = *p;
	}
	if (opened && length && word[length - 1] == '"')
		length--;
	word[length] = '\0';
	*unclosed_quote = quoted;
	*line = p;
	return p > start;
}

char *cmdline_match(char *word, const char *name)
{
	char last = '\0';

	if (*name == '*') {
		while (*word && *word != '.' && *word != '=')
			word++;
		name++;
	}
	for (; *name; word++, last = *name++)
		if ((*word == '-' ? '_' : *word) !=
		    (*name == '-' ? '_' : *name))
			return NULL;
	return last == '=' || !*word || *word == '=' ? word : NULL;
}
