// SPDX-License-Identifier: MIT
/* The files for static events. */
#include <boot/boot_info.h>
#include <boot/cmdline.h>
#include <kernel/shell/shell.h>
#include <kernel/tracing/events.h>

static unsigned int nr_listed;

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

bool covers(const struct file *file, const struct bs_event_type_info *event)
{
	return scope_of(file) == ALL || event == event_of(file) ||
	       (scope_of(file) == SYSTEM &&
		!strcmp(event->system, event_of(file)->system));
}

static void show_enable(const struct file *file, struct bs_out *out)
{
	bool is_soft = scope_of(file) == EVENT &&
		       event_of(file)->site->gate & BS_GATE_SOFT;
	unsigned int seen = 0;

	for_each_event(event)
		if (covers(file, event))
			seen |= bs_event_is_on(event) ? 2 : 1;
	bs_printf(out, "%c%s\n", "?01X"[seen], is_soft ? "*" : "");
}

static int write_enable(const struct file *file, const char *text, bool append,
			struct bs_error *error)
{
	enum scope scope = scope_of(file);
	char word[256];
	u64 on;

	if (fs_parse_number(text, 1, &on, error))
		return -1;
	snprintf(word, sizeof(word), "%s%s:%s", on ? "" : "!",
		 scope == ALL ? "*" : event_of(file)->system,
		 scope == EVENT ? event_of(file)->site->origin : "*");
	return bs_write_events(word, true, error);
}

static int add_event_files(const struct bs_event_type_info *event)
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
		file.arg = (unsigned long)event + scope;
		error = fs_add(&file);
		if (scope != ALL)
			error = error ?:
					fs_add(&(struct file){
						path, "filter", show_filter,
						write_filter, file.arg });
		if (error)
			return error;
	}
	return fs_add(&(struct file){ path, "id", show_id, NULL, file.arg }) ?:
		       fs_add(&(struct file){ path, "format", show_format, NULL,
					      file.arg });
}

static int event_files_init(void)
{
	int error = add_layout_files();

	nr_listed = 0;
	for_each_event(event) {
		error = error ?: add_event_files(event);
		nr_listed++;
	}
	return error;
}
fs_initcall(event_files_init);

/* Gives a new module's events what trace_event= would have, and leaves the others be. */
static void enable_as_at_boot(unsigned int nr_new)
{
	const struct bs_event_type_info *first = bs_next_event(NULL);
	static char word[COMMAND_LINE_SIZE];
	const char *line = boot_info.cmdline;
	bool unclosed;

	/* The newest module's follow the kernel's. */
	for (long i = bs_events_end - bs_events_start; i; i--)
		first = bs_next_event(first);
	while (cmdline_next(&line, word, &unclosed)) {
		const char *list = cmdline_match(word, "trace_event=");

		if (list)
			bs_write_some_events(list, first, nr_new);
	}
}

void follow_events(void)
{
	struct node *directory = fs_lookup(NULL, bs_span(TRACING "/events"),
					   FS_EXISTING);
	unsigned int count = 0;

	prepare_actions(&(struct bs_error){ "" });
	follow_gates();
	for_each_event(event)
		count++;
	if (count == nr_listed || IS_ERR(directory))
		return;
	if (count > nr_listed)
		enable_as_at_boot(count - nr_listed);
	for (struct node *node = shell_directory; node && node != fs_root;
	     node = node->parent)
		if (node == directory)
			shell_directory = directory;
	fs_empty(directory);
	if (event_files_init())
		pr_warn("warning: too little memory for the events' files\n");
}
