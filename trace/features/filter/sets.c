// SPDX-License-Identifier: MIT
/* The sets of functions that filters name. */
#include <trace/features/filter/filter.h>

/* Unless modules.c is linked. */
__attribute__((__weak__)) int bs_write_rule(enum bs_set set,
					    struct bs_span glob,
					    struct bs_span module, bool remove,
					    bool apply, struct bs_error *error)
{
	return bs_fail(error, "\":mod:%.*s\": this program loads no modules",
		       BS_SPAN(module));
}

__attribute__((__weak__)) unsigned int bs_clear_rules(unsigned int sets)
{
	return 0;
}

__attribute__((__weak__)) void bs_show_rules(enum bs_set set,
					     struct bs_out *out)
{
}

static bool (*traces_thread)(void);

static bool matches(struct bs_span glob, const char *name)
{
	struct bs_span whole = bs_span(name), suffix = whole;
	/* A compiler's clone, such as foo.isra.0, also answers to foo. */
	struct bs_span stem = bs_split(&suffix, '.');

	return bs_glob(glob, stem) || (suffix.size && bs_glob(glob, whole));
}

bool bs_next_site(struct bs_site_cursor *cursor, struct bs_span glob)
{
	struct bs_image *image = cursor->image ?: bs_images();

	for (; image; image = bs_next_image(image), cursor->next = 0) {
		cursor->image = image;
		if (cursor->module.size &&
		    !(image->symtab.module &&
		      bs_glob(cursor->module, bs_span(image->symtab.module))))
			continue;
		while (cursor->next < image->nr_sites) {
			cursor->site = cursor->next++;
			cursor->state = bs_site_state(image, cursor->site);
			cursor->name = bs_site_name(image, cursor->site);
			if (!(cursor->state->sets & BS_SITE_GONE) &&
			    matches(glob, cursor->name))
				return true;
		}
	}
	return false;
}

long bs_site_of(const struct bs_regs *regs, struct bs_image **image)
{
	*image = bs_image_at(bs_images(), regs->entry);
	return bs_site_at(*image, regs->entry, BS_ENTRY_SLACK);
}

static unsigned int site_sets(const struct bs_regs *regs)
{
	struct bs_image *image;
	long site = bs_site_of(regs, &image);

	/* The probe stands for a function that every filter lets through. */
	if (bs_state.probing)
		return BIT(BS_SET_FILTER);
	return (site < 0 ? 0 : bs_site_state(image, site)->sets) |
	       (bs_state.active_sets & BS_BY_THREAD && !traces_thread() ?
			BIT(BS_SET_NOTRACE) :
			0);
}

/* Clears @sets at every site, and returns the other sets that any site is in. */
static unsigned int clear_sets(unsigned int sets)
{
	unsigned int used = bs_clear_rules(sets);

	bs_for_each_image(image)
		for (u32 i = 0; i < image->nr_sites; i++)
			used |= bs_site_state(image, i)->sets &= ~sets;
	return used;
}

/* After bs_trace() has started afresh, the sites still have their old sets. */
void bs_use_sets(void)
{
	if (!bs_plug_of(site_sets))
		clear_sets((u8)~BS_SITE_GONE);
	bs_plug(site_sets, site_sets);
}

void bs_name_functions(struct bs_function *functions, unsigned int count)
{
	BS_FREEZE(held);
	struct bs_image *program = bs_images();

	if (program->symtab.nr_symbols)
		return;
	program->named = functions;
	program->nr_sites = count;
	clear_sets(~0U);
}

struct bs_span bs_split_glob(struct bs_span *word)
{
	struct bs_span glob = bs_split(word, ':');

	while (bs_skip_prefix(word, ":"))
		glob.size += 2 + bs_split(word, ':').size;
	return glob;
}

static void mark_site(const struct bs_site_cursor *at, enum bs_set set,
		      bool remove)
{
	u8 *sets = &at->state->sets;

	*sets = remove ? *sets & ~BIT(set) : *sets | BIT(set);
}

void bs_mark_sites(struct bs_site_cursor *cursor, struct bs_span glob,
		   enum bs_set set, bool remove)
{
	while (bs_next_site(cursor, glob))
		mark_site(cursor, set, remove);
}

/* @row counts from 1, in what bs_show_functions() prints. */
static int write_row(enum bs_set set, u64 row, bool remove, bool apply,
		     struct bs_error *error)
{
	struct bs_site_cursor cursor = { 0 };

	for (u64 at = 1; bs_next_site(&cursor, bs_span("*")); at++) {
		if (at == row && apply)
			mark_site(&cursor, set, remove);
		if (at == row)
			return 0;
	}
	return bs_fail(error, "the list of functions has no row \"%llu\"", row);
}

static int write_word(enum bs_set set, struct bs_span word, bool apply,
		      struct bs_error *error)
{
	bool remove = bs_skip_prefix(&word, "!");
	struct bs_span command = word, glob = bs_split_glob(&command);
	struct bs_site_cursor cursor = { 0 };
	u64 row;

	if (bs_parse_number(word, &row))
		return write_row(set, row, remove, apply, error);
	if (bs_skip_prefix(&command, "mod:"))
		return bs_write_rule(set, glob.size ? glob : bs_span("*"),
				     command, remove, apply, error);
	if (!bs_next_site(&cursor, glob))
		return bs_fail(
			error, "no traceable function matches \"%.*s\"%s",
			BS_SPAN(glob),
			bs_images()->symtab.nr_symbols ?
				"" :
				"; an image without tables knows only those given to bs_name_functions()");
	if (glob.size < word.size) {
		if (set == BS_SET_FILTER)
			return bs_write_trigger(word, remove, apply, error);
		return bs_fail(
			error,
			"\"%.*s\": only the function filter takes triggers",
			BS_SPAN(word));
	}
	cursor.next = cursor.site;
	if (apply)
		bs_mark_sites(&cursor, glob, set, remove);
	return 0;
}

int bs_write_set(enum bs_set set, const char *list, bool append,
		 struct bs_error *error)
{
	unsigned int used = 0;
	struct bs_span word;
	int result = 0;

	bs_for_each_word(word, list)
		if (write_word(set, word, false, error))
			return -1;

	BS_FREEZE(held);
	bs_use_sets();
	if (!append)
		clear_sets(BIT(set));
	/* Only emptying a set ends it: its functions may all have been freed. */
	if (append)
		used = bs_state.active_sets;
	bs_for_each_word(word, list) {
		result |= write_word(set, word, true, error);
		if (word.text[0] == '!')
			used = 0;
	}
	used |= clear_sets(0);
	bs_state.active_sets = (bs_state.active_sets & ~BIT(set)) |
			       (used & BIT(set));
	bs_follow_settings();
	return result;
}

void bs_restrict_set(enum bs_set set)
{
	BS_CHANGE(bs_use_sets(); bs_state.active_sets |= BIT(set));
}

void bs_choose_threads(bool (*traces_this_thread)(void))
{
	BS_CHANGE(
		bs_use_sets(); traces_thread = traces_this_thread;
		bs_state.active_sets = (bs_state.active_sets & ~BS_BY_THREAD) |
				       (traces_thread ? BS_BY_THREAD : 0));
}

static void show_sites(struct bs_out *out, unsigned int sets)
{
	struct bs_site_cursor cursor = { 0 };

	while (!out->closed && bs_next_site(&cursor, bs_span("*"))) {
		if ((cursor.state->sets & sets) != sets)
			continue;
		bs_printf(out, "%s", cursor.name);
		bs_print_module(out, &cursor.image->symtab);
		bs_printf(out, "\n");
	}
}

void bs_show_functions(struct bs_out *out)
{
	show_sites(out, 0);
}

void bs_show_set(enum bs_set set, struct bs_out *out)
{
	if (bs_state.active_sets & BIT(set))
		show_sites(out, BIT(set));
	else if (set == BS_SET_NOTRACE || set == BS_SET_GRAPH_NOTRACE)
		bs_printf(out, "#### no functions disabled ####\n");
	else
		bs_printf(out, "#### all functions enabled ####\n");
	bs_show_rules(set, out);
	if (set == BS_SET_FILTER)
		bs_show_triggers(out);
}
