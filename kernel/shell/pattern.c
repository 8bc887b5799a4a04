// SPDX-License-Identifier: MIT
/* Follows every way through the pattern at once, so that none takes long. */
#include <kernel/shell/pattern.h>

#define MAX_ATOMS 127

/* The operator at @p, or 0. Some take a backslash in a basic expression, and none in an extended one. */
static BS_NOTRACE char operator_at(const struct pattern *pattern, const char *p)
{
	bool is_escaped = *p == '\\';
	char c = p[is_escaped];

	if (pattern->is_fixed)
		return 0;
	if (c == '|' || c == '+' || c == '?' || c == '(' || c == '{')
		return is_escaped != pattern->is_extended ? c : 0;
	return !is_escaped && (c == '*' || c == '^' || c == '$') ? c : 0;
}

/* NULL if a bracket is not closed. */
static BS_NOTRACE const char *after_atom(const struct pattern *pattern,
					 const char *p)
{
	if (pattern->is_fixed || *p != '[')
		return p + 1 + (!pattern->is_fixed && *p == '\\' && p[1]);
	p += 1 + (p[1] == '^');
	for (p += *p == ']'; *p != ']'; p++)
		if (!*p || (*p == '[' && p[1] == ':'))
			return NULL;
	return p + 1;
}

static BS_NOTRACE bool is_letter(u8 c)
{
	return (c | 32) >= 'a' && (c | 32) <= 'z';
}

static BS_NOTRACE bool takes(const struct pattern *pattern, const char *atom,
			     u8 c)
{
	const char *end = after_atom(pattern, atom) - 1;
	bool is_negated = *atom == '[' && atom[1] == '^', found = false;

	if (pattern->is_fixed || *atom != '[') {
		bool is_class = end != atom && (*end == 's' || *end == 'w');

		if (is_class)
			return *end == 's' ? c == ' ' || c == '\t' :
					     is_letter(c) || c == '_' ||
						     (c >= '0' && c <= '9');
		return (*atom == '.' && !pattern->is_fixed) || (u8)*end == c ||
		       (pattern->ignores_case && is_letter(c) &&
			(u8)*end == (c ^ 32));
	}
	for (const char *p = atom + 1 + is_negated; p < end; p++) {
		u8 low = *p,
		   high = p[1] == '-' && p + 2 < end ? *(p += 2) : low;

		found |= (c >= low && c <= high) ||
			 (pattern->ignores_case && is_letter(c) &&
			  (c ^ 32) >= low && (c ^ 32) <= high);
	}
	return found != is_negated;
}

struct branch {
	struct {
		const char *text;
		bool repeats, is_optional;
	} atoms[MAX_ATOMS];
	size_t count;
	bool at_start, at_end;
};

/* Reads up to the next |, and moves *@text past it or to NULL. */
static BS_NOTRACE int read_branch(const struct pattern *pattern,
				  const char **text, struct branch *branch,
				  struct bs_error *error)
{
	const char *p = *text;

	branch->count = 0;
	branch->at_end = false;
	branch->at_start = operator_at(pattern, p) == '^';
	for (p += branch->at_start; *p && operator_at(pattern, p) != '|';) {
		const char *next = after_atom(pattern, p);
		char op = operator_at(pattern, p);

		if (!next || op == '(' || op == '{' ||
		    branch->count == MAX_ATOMS)
			return bs_fail(
				error,
				"\"%s\" has an open bracket, or what this grep lacks: a group, a count, a named class or over %d parts",
				pattern->text, MAX_ATOMS);
		if (op == '$' &&
		    (!*next || operator_at(pattern, next) == '|')) {
			branch->at_end = true;
		} else if (branch->count && op && op != '^' && op != '$') {
			branch->atoms[branch->count - 1].repeats |= op != '?';
			branch->atoms[branch->count - 1].is_optional |= op !=
									'+';
		} else {
			branch->atoms[branch->count++] =
				(typeof(*branch->atoms)){ p, false, false };
		}
		p = next;
	}
	*text = *p ? after_atom(pattern, p) : NULL;
	return 0;
}

static BS_NOTRACE bool branch_is_in(const struct pattern *pattern,
				    const struct branch *branch,
				    struct bs_span line)
{
	bool before[MAX_ATOMS + 1] = { true }; /* each atom, or the end */

	for (size_t at = 0;; at++) {
		before[0] |= !branch->at_start;
		for (size_t i = 0; i < branch->count; i++)
			before[i + 1] |= before[i] &&
					 branch->atoms[i].is_optional;
		if (at == line.size ||
		    (before[branch->count] && !branch->at_end))
			return before[branch->count];
		before[branch->count] = false;
		for (size_t i = branch->count; i--;) {
			bool taken = before[i] &&
				     takes(pattern, branch->atoms[i].text,
					   line.text[at]);

			before[i + 1] |= taken;
			before[i] = taken && branch->atoms[i].repeats;
		}
	}
}

int check_pattern(const struct pattern *pattern, struct bs_error *error)
{
	struct branch branch;

	for (const char *text = pattern->text; text;)
		if (read_branch(pattern, &text, &branch, error))
			return -1;
	return 0;
}

bool pattern_is_in(const struct pattern *pattern, struct bs_span line)
{
	struct bs_error unused;
	struct branch branch;

	for (const char *text = pattern->text;
	     text && !read_branch(pattern, &text, &branch, &unused);)
		if (branch_is_in(pattern, &branch, line))
			return true;
	return false;
}
