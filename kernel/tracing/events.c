// SPDX-License-Identifier: MIT
/* The files for static events. */
#include <kernel/tracing/tracing.h>

/* An enable file covers everything, or the system or the event that it names. */
enum scope { ALL, SYSTEM, EVENT, NR_SCOPES };

static void show_events(const struct file *file, struct bs_out *out)
{
	bs_show_events(out, file->arg);
}

static int write_events(const struct file *file, const char *text, bool append,
			struct bs_error *error)
{
	return bs_write_events(text, append, error);
}
DEFINE_FILE(available_events, TRACING, .show = show_events);
DEFINE_FILE(set_event, TRACING, .show = show_events, .write = write_events,
	    .arg = true);

static const struct bs_event_type_info *event_of(const struct file *file)
{
	return &bs_events_start[file->arg / NR_SCOPES];
}

static void show_enable(const struct file *file, struct bs_out *out)
{
	const struct bs_event_type_info *named = event_of(file);
	enum scope scope = file->arg % NR_SCOPES;
	unsigned int seen = 0;

	for (const struct bs_event_type_info *e = bs_events_start;
	     e < bs_events_end; e++)
		if (scope == ALL || e == named ||
		    (scope == SYSTEM && !strcmp(e->system, named->system)))
			seen |= *e->key ? 2 : 1;
	bs_printf(out, "%c\n", "?01X"[seen]);
}

static int write_enable(const struct file *file, const char *text, bool append,
			struct bs_error *error)
{
	enum scope scope = file->arg % NR_SCOPES;
	char word[256];
	u64 on;

	if (fs_parse_number(text, 1, &on, error))
		return -1;
	snprintf(word, sizeof(word), "%s%s:%s", on ? "" : "!",
		 scope == ALL ? "*" : event_of(file)->system,
		 scope == EVENT ? event_of(file)->site->origin : "*");
	return bs_write_events(word, true, error);
}

static void show_format(const struct file *file, struct bs_out *out)
{
	const struct bs_message_site *site = event_of(file)->site;

	bs_printf(out, "name: %s\nID: %lu\nprint fmt: \"%s\"\n", site->origin,
		  file->arg / NR_SCOPES, site->format);
}

static int __init add_event_files(const struct bs_event_type_info *event)
{
	const char *parts[NR_SCOPES] = { TRACING "/events", event->system,
					 event->site->origin };
	char path[256] = "";
	struct file file = { path, "enable", show_enable, write_enable, 0 };

	for (unsigned int scope = ALL; scope < NR_SCOPES; scope++) {
		size_t length = strlen(path);
		int error;

		snprintf(path + length, sizeof(path) - length, "%s/",
			 parts[scope]);
		file.arg = (event - bs_events_start) * NR_SCOPES + scope;
		error = fs_add(&file);
		if (error)
			return error;
	}
	return fs_add(
		&(struct file){ path, "format", show_format, NULL, file.arg });
}

static int __init event_files_init(void)
{
	int error = 0;

	for (const struct bs_event_type_info *e = bs_events_start;
	     e < bs_events_end && !error; e++)
		error = add_event_files(e);
	return error;
}
fs_initcall(event_files_init);
