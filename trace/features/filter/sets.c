// SPDX-License-Identifier: MIT
/* The sets of functions that filters name. */
#include <trace/core/state.h>

static bool matches(struct bs_span glob, const char *name)
{
	struct bs_span whole = bs_span(name), suffix = whole;
	/* A compiler's clone, such as foo.isra.0, also answers to foo. */
	struct bs_span stem = bs_split(&suffix, '.');

	return bs_glob(glob, stem) || (suffix.size && bs_glob(glob, whole));
}

/* Sites and symbols are both sorted, so one pass pairs them. */
bool bs_next_site(struct bs_site_cursor *cursor, struct bs_span glob)
{
	while (cursor->next < bs_nr_sites) {
		u32 site = cursor->site = cursor->next++;

		while (cursor->symbol + 1 < bs_nr_symbols &&
		       bs_symbols[cursor->symbol + 1].start <= bs_sites[site])
			cursor->symbol++;
		cursor->name = bs_names + bs_symbols[cursor->symbol].name;
		if (!(bs_site_states[site].sets & BS_SITE_GONE) &&
		    matches(glob, cursor->name))
			return true;
	}
	return false;
}

static int write_word(enum bs_set set, struct bs_span word, bool apply,
		      struct bs_error *error)
{
	bool remove = bs_skip_prefix(&word, "!");
	struct bs_span command = word, glob = bs_split(&command, ':');
	struct bs_site_cursor cursor = { 0 };

	if (!bs_next_site(&cursor, glob))
		return bs_fail(error, "no traceable function matches \"%.*s\"",
			       BS_SPAN(glob));
	if (glob.size < word.size) {
		if (set == BS_SET_FILTER)
			return bs_write_trigger(word, remove, apply, error);
		return bs_fail(
			error,
			"\"%.*s\": only the function filter takes triggers",
			BS_SPAN(word));
	}
	if (!apply)
		return 0;
	do {
		u8 *sets = &bs_site_states[cursor.site].sets;

		*sets = remove ? *sets & ~BIT(set) : *sets | BIT(set);
	} while (bs_next_site(&cursor, glob));
	return 0;
}

int bs_write_set(enum bs_set set, const char *list, bool append,
		 struct bs_error *error)
{
	unsigned int used = 0;
	unsigned long flags;
	struct bs_span word;
	int result = 0;

	bs_for_each_word(word, list)
		if (write_word(set, word, false, error))
			return -1;

	flags = bs_freeze();
	for (u32 i = 0; !append && i < bs_nr_sites; i++)
		bs_site_states[i].sets &= ~BIT(set);
	/* Only emptying a set ends it: its functions may all have been freed. */
	if (append)
		used = bs_state.active_sets;
	bs_for_each_word(word, list) {
		result |= write_word(set, word, true, error);
		if (word.text[0] == '!')
			used = 0;
	}
	for (u32 i = 0; i < bs_nr_sites; i++)
		used |= bs_site_states[i].sets;
	bs_state.active_sets = (bs_state.active_sets & ~BIT(set)) |
			       (used & BIT(set));
	bs_mode()->follow_settings();
	bs_thaw(flags);
	return result;
}

void bs_restrict_set(enum bs_set set)
{
	unsigned long flags = bs_freeze();

	bs_state.active_sets |= BIT(set);
	bs_mode()->follow_settings();
	bs_thaw(flags);
}

static void show_sites(struct bs_out *out, unsigned int sets)
{
	struct bs_site_cursor cursor = { 0 };

	while (!out->closed && bs_next_site(&cursor, bs_span("*")))
		if ((bs_site_states[cursor.site].sets & sets) == sets)
			bs_printf(out, "%s\n", cursor.name);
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
	if (set == BS_SET_FILTER)
		bs_show_triggers(out);
}
