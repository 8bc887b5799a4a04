// SPDX-License-Identifier: MIT
/* cat, grep, head, tail and wc. */
#include <kernel/shell/filters.h>

#define MAX_TAIL 100000
#define LETTER(c) (1ULL << ((c) - 'A'))
#define has(filter, c) ((filter)->letters & LETTER(c))

/* A line comes with its newline. */
struct filter_kind {
	const char *name, *letters;
	char takes_number; /* the option that does */
	void (*line)(struct filter *filter, struct bs_span line);
	void (*end)(struct filter *filter);
};

static notrace void pass_on(struct filter *filter, struct bs_span line)
{
	filter->out->write(filter->out, line.text, line.size);
}

static notrace void grep_line(struct filter *filter, struct bs_span line)
{
	struct bs_span text = {
		line.text, line.size - (line.text[line.size - 1] == '\n')
	};
	bool fits = pattern_is_in(&filter->pattern, text) == !has(filter, 'v');

	filter->words += fits;
	if (has(filter, 'c') || (!fits && !filter->context))
		return;
	filter->context = fits ? filter->number : filter->context - 1;
	if (has(filter, 'n'))
		bs_printf(filter->out, "%llu%c", filter->lines + 1,
			  fits ? ':' : '-');
	bs_printf(filter->out, "%.*s\n", BS_SPAN(text));
}

static void grep_end(struct filter *filter)
{
	if (has(filter, 'c'))
		bs_printf(filter->out, "%llu\n", filter->words);
}

static notrace void head_line(struct filter *filter, struct bs_span line)
{
	if (filter->lines < filter->number)
		pass_on(filter, line);
	filter->in.closed = filter->lines + 1 >= filter->number;
}

static notrace void tail_line(struct filter *filter, struct bs_span line)
{
	char **slot = &filter->last_lines[(size_t)filter->lines %
					  ((size_t)filter->number ?: 1)];

	kfree(*slot);
	*slot = kzalloc(line.size + 1, GFP_KERNEL);
	if (*slot)
		memcpy(*slot, line.text, line.size);
}

static void tail_end(struct filter *filter)
{
	for (size_t i = filter->lines - min(filter->lines, filter->number);
	     i < filter->lines; i++)
		bs_printf(filter->out, "%s",
			  filter->last_lines[i % (size_t)filter->number] ?:
				  "(too little memory for a line)\n");
}

static notrace void wc_line(struct filter *filter, struct bs_span line)
{
	for (size_t i = 0; i < line.size; i++)
		filter->words += (u8)line.text[i] > ' ' &&
				 (!i || (u8)line.text[i - 1] <= ' ');
	filter->bytes += line.size;
	filter->context += line.text[line.size - 1] == '\n';
}

static void wc_end(struct filter *filter)
{
	const u64 counts[] = { filter->context, filter->words, filter->bytes };
	const char *separator = "";

	for (size_t i = 0; i < ARRAY_SIZE(counts); i++) {
		if (filter->letters && !has(filter, "lwc"[i]))
			continue;
		bs_printf(filter->out, "%s%llu", separator, counts[i]);
		separator = " ";
	}
	bs_printf(filter->out, "%s%s\n", *filter->files ? " " : "",
		  *filter->files ?: "");
}

static const struct filter_kind kinds[] = {
	{ "grep", "AEFcinv", 'A', grep_line, grep_end },
	{ "head", "n", 'n', head_line, NULL },
	{ "tail", "n", 'n', tail_line, tail_end },
	{ "wc", "lwc", 0, wc_line, wc_end },
	{ "cat", "", 0, pass_on, NULL },
};

static notrace void end_line(struct filter *filter)
{
	filter->kind->line(filter,
			   (struct bs_span){ filter->line, filter->size });
	filter->lines++;
	filter->size = 0;
	filter->in.closed |= filter->out->closed;
}

static notrace void take_text(struct bs_out *in, const char *text, size_t size)
{
	struct filter *filter = container_of(in, struct filter, in);

	for (; size && !in->closed; size--) {
		filter->line[filter->size++] = *text;
		if (*text++ == '\n' || filter->size == sizeof(filter->line))
			end_line(filter);
	}
}

/* Moves *@args past one word of options, and past its number. */
static int take_options(struct filter *filter, char ***args,
			struct bs_error *error)
{
	const struct filter_kind *kind = filter->kind;
	const char *p = *(*args)++ + 1;

	for (; *p && !(kind->takes_number == 'n' && *p >= '0' && *p <= '9');
	     p++) {
		if (!strchr(kind->letters, *p))
			return bs_fail(error, "it has no -%c, only -%s", *p,
				       kind->letters);
		filter->letters |= LETTER(*p);
		if (*p != kind->takes_number)
			continue;
		p = p[1] ? p + 1 : **args ? *(*args)++ : "?";
		break;
	}
	if (*p && (!bs_parse_number(bs_span(p), &filter->number) ||
		   filter->number > MAX_TAIL))
		return bs_fail(error,
			       "\"%s\" is not a number of lines up to %d", p,
			       MAX_TAIL);
	return 0;
}

static int set_up(struct filter *filter, char **args, struct bs_error *error)
{
	filter->number = filter->kind->takes_number == 'n' ? 10 : 0;
	while (*args && **args == '-' && (*args)[1] && strcmp(*args, "--") != 0)
		if (take_options(filter, &args, error))
			return -1;
	filter->files = args += *args && !strcmp(*args, "--");
	if (filter->kind->line == tail_line &&
	    !(filter->last_lines =
		      kzalloc(((size_t)filter->number + 1) * sizeof(char *),
			      GFP_KERNEL)))
		return bs_fail(error, "%s", fs_error(-ENOMEM));
	if (filter->kind->line != grep_line)
		return 0;
	if (!*args)
		return bs_fail(error, "for what?");
	filter->pattern = (struct pattern){ *filter->files++, has(filter, 'E'),
					    has(filter, 'F'),
					    has(filter, 'i') };
	return check_pattern(&filter->pattern, error);
}

struct filter *open_filter(char **args, struct bs_out *out,
			   struct bs_error *error)
{
	const struct filter_kind *kind = kinds;
	struct filter *filter;

	while (kind < kinds + ARRAY_SIZE(kinds) &&
	       strcmp(kind->name, *args) != 0)
		kind++;
	if (kind == kinds + ARRAY_SIZE(kinds)) {
		bs_set_error(error,
			     "only cat, grep, head, tail and wc read a pipe");
		return NULL;
	}
	filter = kzalloc(sizeof(*filter), GFP_KERNEL);
	if (!filter) {
		bs_set_error(error, "%s", fs_error(-ENOMEM));
		return NULL;
	}
	filter->in.write = take_text;
	filter->out = out;
	filter->kind = kind;
	if (!set_up(filter, args + 1, error))
		return filter;
	close_filter(filter, false);
	return NULL;
}

void close_filter(struct filter *filter, bool is_whole)
{
	if (is_whole && filter->size)
		end_line(filter);
	if (is_whole && filter->kind->end)
		filter->kind->end(filter);
	for (size_t i = 0; filter->last_lines && i <= filter->number; i++)
		kfree(filter->last_lines[i]);
	kfree(filter->last_lines);
	kfree(filter);
}

/* At the start of a line, it reads files. Its name is just before @args. */
static int filter_files(char **args, struct bs_out *out, struct bs_error *error)
{
	struct filter *filter = open_filter(args - 1, out, error);
	int result;

	if (!filter)
		return -1;
	result = read_files(filter->files, &filter->in, error);
	close_filter(filter, !result);
	return result;
}

#define do_grep filter_files
#define do_head filter_files
#define do_tail filter_files
#define do_wc filter_files
DEFINE_COMMAND(grep, "[-EFcinv] RE",
	       "show the lines of files or a pipe that match; also -A N");
DEFINE_COMMAND(head, "[-n N]", "the first of them");
DEFINE_COMMAND(tail, "[-n N]", "the last");
DEFINE_COMMAND(wc, "[-lwc]", "count lines, words and bytes");
