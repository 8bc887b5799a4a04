// SPDX-License-Identifier: MIT
#include <trace/features/dyndbg/query.h>

#define MAX_WORDS 13 /* six keywords with their values, and the flags */

static bool is_blank(char c)
{
	return c == ' ' || c == '\t' || c == '\r';
}

static bool ends_command(char c)
{
	return !c || c == ';' || c == '\n';
}

/* Returns the number of words in the command, or -1. */
static int split_command(char **text, char **words, struct bs_error *error)
{
	char *p = *text;
	int count = 0;

	for (;;) {
		char quote = 0, stop;

		while (is_blank(*p))
			p++;
		if (*p == '#')
			while (!ends_command(*p))
				p++;
		if (ends_command(*p)) {
			p += !!*p;
			break;
		}

		if (*p == '"' || *p == '\'')
			quote = *p++;
		words[count++] = p;
		while (*p && (quote ? *p != quote :
				      !is_blank(*p) && !ends_command(*p)))
			p += *p == '\\' && quote && p[1] ? 2 : 1;
		stop = *p;
		*p = '\0';
		p += !!stop;
		if (quote && !stop)
			return bs_fail(error,
				       "the quote before \"%s\" is not closed",
				       words[count - 1]);
		if (count > MAX_WORDS)
			return bs_fail(error, "\"%s\" is one word too many",
				       words[count - 1]);
		if (ends_command(stop))
			break;
	}
	*text = p;
	return count;
}

static bool is_octal(char c)
{
	return c >= '0' && c <= '7';
}

static void unescape(char *text)
{
	static const char pairs[] = "n\nt\tr\rv\vf\f\\\\\"\"''";
	const char *from = text;

	while (*from) {
		const char *pair = pairs;
		unsigned int code = 0;

		if (*from != '\\') {
			*text++ = *from++;
		} else if (is_octal(*++from)) {
			for (int n = 0; n < 3 && code < 32 && is_octal(*from);
			     n++)
				code = code * 8 + *from++ - '0';
			*text++ = (char)code;
		} else {
			while (*pair && *pair != *from)
				pair += 2;
			from += !!*pair;
			*text++ = (char)(*pair ? pair[1] : '\\');
		}
	}
	*text = '\0';
}

static int set_once(const char **field, const char *keyword, const char *value,
		    struct bs_error *error)
{
	if (*field)
		return bs_fail(error, "\"%s\" is a second %s in one command",
			       value, keyword);
	*field = value;
	return 0;
}

static int parse_lines(struct bs_query *query, const char *word,
		       struct bs_error *error)
{
	struct bs_span whole = bs_span(word), to = whole,
		       from = bs_split(&to, '-');
	u64 first = 0, last = UINT32_MAX;

	if (query->first_line || query->last_line != UINT32_MAX)
		return bs_fail(error, "\"%s\" is a second line in one command",
			       word);
	if (from.size == whole.size)
		to = from;
	if ((from.size && !bs_parse_number(from, &first)) ||
	    (to.size && !bs_parse_number(to, &last)) || last > UINT32_MAX)
		return bs_fail(error,
			       "\"%s\" is not a line or a range of lines",
			       word);
	last = last ?: UINT32_MAX;
	if (first > last)
		return bs_fail(error, "the range \"%s\" ends before it starts",
			       word);
	query->first_line = first;
	query->last_line = last;
	return 0;
}

/* path, path:function or path:lines */
static int parse_file(struct bs_query *query, char *word,
		      struct bs_error *error)
{
	char *tail = word;

	while (*tail && *tail != ':')
		tail++;
	if (*tail) {
		bool lines = (tail[1] >= '0' && tail[1] <= '9') ||
			     tail[1] == '-';

		*tail++ = '\0';
		if (lines || !*tail ?
			    parse_lines(query, tail, error) :
			    set_once(&query->function, "func", tail, error))
			return -1;
	}
	return set_once(&query->file, "file", word, error);
}

static int parse_selector(struct bs_query *query, const char *keyword,
			  char *value, struct bs_error *error)
{
	struct bs_span name = bs_span(keyword);

	if (bs_span_is(name, "func"))
		return set_once(&query->function, keyword, value, error);
	if (bs_span_is(name, "module"))
		return set_once(&query->module, keyword, value, error);
	if (bs_span_is(name, "class"))
		return set_once(&query->class, keyword, value, error);
	if (bs_span_is(name, "file"))
		return parse_file(query, value, error);
	if (bs_span_is(name, "line"))
		return parse_lines(query, value, error);
	if (bs_span_is(name, "format")) {
		unescape(value);
		return set_once(&query->format, keyword, value, error);
	}
	return bs_fail(
		error,
		"\"%s\" is not func, file, module, format, line or class",
		keyword);
}

static int parse_flags(struct bs_query *query, const char *word,
		       struct bs_error *error)
{
	unsigned int flags = 0;

	if (*word != '+' && *word != '-' && *word != '=')
		return bs_fail(
			error,
			"a command ends in flags such as +p, not in \"%s\"",
			word);
	if (!word[1] && *word != '=')
		return bs_fail(error, "\"%s\" names no flag", word);
	for (const char *p = word + 1; *p; p++) {
		unsigned int bit = 0;

		while (BS_FLAG_LETTERS[bit] && BS_FLAG_LETTERS[bit] != *p)
			bit++;
		if (BS_FLAG_LETTERS[bit])
			flags |= BIT(bit);
		else if (*p != '_')
			return bs_fail(
				error,
				"\"%s\" has a flag that is not one of %s_",
				word, BS_FLAG_LETTERS);
	}
	query->keep = *word == '=' ? 0 : ~flags;
	query->set = *word == '-' ? 0 : flags;
	return 0;
}

int bs_parse_query(char **text, struct bs_query *query, struct bs_error *error)
{
	char *words[MAX_WORDS + 1];
	int count = 0, i;

	while (!count && **text)
		count = split_command(text, words, error);
	if (count <= 0)
		return count;

	*query = (struct bs_query){ .last_line = UINT32_MAX };
	for (i = 0; i + 1 < count; i += 2)
		if (parse_selector(query, words[i], words[i + 1], error))
			return -1;
	if (i == count)
		return bs_fail(
			error,
			"\"%s\" needs a value, and then flags such as +p",
			words[count - 2]);
	return parse_flags(query, words[i], error) ? -1 : 1;
}

static bool glob_matches(const char *pattern, const char *text)
{
	return !pattern || bs_glob(bs_span(pattern), bs_span(text));
}

/* A path matches whole, or from after any slash. */
static bool file_matches(const char *pattern, const char *path)
{
	for (const char *p = path; *p; p++)
		if ((p == path || p[-1] == '/') && glob_matches(pattern, p))
			return true;
	return !pattern;
}

static bool format_matches(const char *piece, const char *format)
{
	struct bs_span rest = bs_span(format);

	if (*piece == '^')
		return bs_skip_prefix(&rest, piece + 1);
	for (; !bs_skip_prefix(&rest, piece); rest.text++, rest.size--)
		if (!rest.size)
			return false;
	return true;
}

bool bs_query_matches(const struct bs_query *query,
		      const struct bs_debug_site *site)
{
	/* A site that has a class answers only to a query that names it. */
	if (!query->class != !site->class ||
	    (site->class && !glob_matches(query->class, site->class)))
		return false;
	return site->line >= query->first_line &&
	       site->line <= query->last_line &&
	       glob_matches(query->function, site->function) &&
	       glob_matches(query->module, site->module) &&
	       file_matches(query->file, site->file) &&
	       (!query->format || format_matches(query->format, site->format));
}
