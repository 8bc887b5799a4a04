// SPDX-License-Identifier: MIT
#include <lib/text.h>

size_t bs_strnlen(const char *text, size_t limit)
{
	size_t length = 0;

	while (length < limit && text[length])
		length++;
	return length;
}

void bs_copy_text(char *to, size_t size, const char *text)
{
	/* Volatile, or this becomes a call of the firmware's traced memset(). */
	for (volatile char *at = to; size--; at++)
		*at = size && text && *text ? *text++ : '\0';
}

void bs_make_printable(char *text)
{
	for (; *text; text++)
		if ((u8)*text < ' ' || *text == 0x7f)
			*text = '?';
}

struct bs_span bs_span(const char *text)
{
	return (struct bs_span){ text, bs_strnlen(text, SIZE_MAX) };
}

bool bs_skip_prefix(struct bs_span *span, const char *prefix)
{
	size_t i;

	for (i = 0; prefix[i]; i++)
		if (i == span->size || span->text[i] != prefix[i])
			return false;
	span->text += i;
	span->size -= i;
	return true;
}

bool bs_span_is(struct bs_span span, const char *text)
{
	return bs_skip_prefix(&span, text) && !span.size;
}

struct bs_span bs_split(struct bs_span *span, char separator)
{
	struct bs_span first = { span->text, 0 };
	size_t used;

	while (first.size < span->size && first.text[first.size] != separator)
		first.size++;
	used = min(first.size + 1, span->size);
	span->text += used;
	span->size -= used;
	return first;
}

bool bs_parse_number(struct bs_span span, u64 *value)
{
	unsigned int base = bs_skip_prefix(&span, "0x") ? 16 : 10;

	*value = 0;
	for (size_t i = 0; i < span.size; i++) {
		unsigned int digit = span.text[i] - '0';
		unsigned int letter = (span.text[i] | 0x20) - 'a';

		if (digit > 9)
			digit = letter < 6 ? letter + 10 : base;
		if (digit >= base ||
		    __builtin_mul_overflow(*value, base, value) ||
		    __builtin_add_overflow(*value, digit, value))
			return false;
	}
	return span.size;
}

/* Returns the end of the pattern's next element if that matches @c. */
static const char *match_one(const char *p, const char *end, char c)
{
	const char *set = p + 1, *close;
	bool negated, found = false;

	if (*p != '[')
		return *p == '?' || *p == c ? p + 1 : NULL;

	negated = set < end && *set == '!';
	set += negated;
	for (close = set; close < end && (close == set || *close != ']');)
		close++;
	if (close == end)
		return c == '[' ? p + 1 : NULL;

	while (set < close) {
		size_t last = close - set > 2 && set[1] == '-' ? 2 : 0;

		found |= set[0] <= c && c <= set[last];
		set += last + 1;
	}
	return found != negated ? close + 1 : NULL;
}

bool bs_glob(struct bs_span pattern, struct bs_span text)
{
	const char *p = pattern.text, *end = p + pattern.size;
	const char *after_star = NULL;
	size_t i = 0, star_took = 0;

	/* Only the latest star ever needs to take more. */
	while (i < text.size) {
		if (p < end && *p == '*') {
			after_star = ++p;
			star_took = i;
			continue;
		}
		p = p < end ? match_one(p, end, text.text[i++]) : NULL;
		if (p)
			continue;
		if (!after_star)
			return false;
		p = after_star;
		i = ++star_took;
	}
	while (p < end && *p == '*')
		p++;
	return p == end;
}

static bool is_separator(char c)
{
	return c == ',' || c == ' ' || (c >= '\t' && c <= '\r');
}

bool bs_next_word(const char **list, struct bs_span *word)
{
	const char *p = *list;

	while (is_separator(*p))
		p++;
	word->text = p;
	while (*p && !is_separator(*p))
		p++;
	word->size = p - word->text;
	*list = p;
	return word->size;
}

int bs_find_name(struct bs_span name, const char *const *names, int count)
{
	while (count-- && !bs_span_is(name, names[count]))
		;
	return count;
}
