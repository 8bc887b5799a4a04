// SPDX-License-Identifier: MIT
/*
 * The table of pr_debug() sites. A site is known by its key's position. Its
 * function and its file are the last rows that start at or before that, so the
 * tables hold no pointers to one another.
 */
#include <trace/features/dyndbg/query.h>
#include <trace/core/state.h>

#define MAX_QUERY 4096
#define MAX_MESSAGE 1024

extern const struct bs_class_map bs_classes_start[], bs_classes_end[];
extern const char *const bs_debug_notes_start[];

#define for_each_key(image, key) \
	bs_for_each_image(image) \
		for (u32 *key = image->keys; key < image->debug_keys_end; key++)

static const char *class_name(const struct bs_image *image, const char *module,
			      unsigned int class)
{
	const struct bs_module_tables *own = bs_tables_of(image);

	if (class == BS_NO_CLASS)
		return NULL;
	for (const struct bs_class_map *map = own ? own->classes :
						    bs_classes_start;
	     map < (own ? own->classes_end : bs_classes_end); map++)
		if (class - map->base < map->count &&
		    bs_span_is(bs_span(module), map->module))
			return map->names[class - map->base];
	return "unknown";
}

static void look_in_tables(const struct bs_image *image, u32 index,
			   struct bs_debug_site *site)
{
	const struct bs_debug_function *function = image->debug_functions;
	const struct bs_debug_file *file = image->debug_files;
	const char *strings = (const char *)image->start;

	function += bs_search(function, image->nr_debug_functions,
			      sizeof(*function), index);
	file += bs_search(file, image->nr_debug_files, sizeof(*file), index);
	site->function = strings + function->name;
	site->file = strings + file->name;
	site->module = strings + file->module;
	site->format = strings + image->debug_formats[index];
}

/* Without mktables the notes are loaded, one for each key and mostly in order. */
static void look_in_notes(const u32 *key, struct bs_debug_site *site)
{
	size_t count = bs_debug_keys_end - bs_keys_start;
	size_t index = key - bs_keys_start;
	const char *const *note;

	do
		note = bs_debug_notes_start + index++ % count * BS_NOTE_WORDS;
	while (note[BS_NOTE_KEY] != (const void *)key);
	site->function = note[BS_NOTE_FUNCTION];
	site->file = note[BS_NOTE_FILE];
	site->module = note[BS_NOTE_MODULE];
	site->format = note[BS_NOTE_FORMAT];
}

static struct bs_debug_site describe(const u32 *key)
{
	struct bs_debug_site site = { .line = *key >> BS_KEY_LINE_SHIFT };
	const struct bs_image *image = bs_images();
	BS_HOLD(held); /* against another module's going */

	while (key < image->keys || key >= image->keys_end)
		image = bs_next_image(image);
	if (image->nr_debug_files)
		look_in_tables(image, key - image->keys, &site);
	else
		look_in_notes(key, &site);
	site.class = class_name(image, site.module,
				*key >> BS_KEY_CLASS_SHIFT & BS_NO_CLASS);
	return site;
}

static const struct bs_thread *this_thread(void)
{
	BS_HOLD(held);

	return held.cpu->thread;
}

static void print_prefix(struct bs_out *out, const u32 *key)
{
	struct bs_debug_site site = describe(key);

	if (*key & BS_KEY_THREAD) {
		const struct bs_thread *thread = this_thread();

		if (thread->irq_depth)
			bs_printf(out, "<intr> ");
		else
			bs_printf(out, "[%u] ", thread->pid);
	}
	if (*key & BS_KEY_MODULE)
		bs_printf(out, "%s:", site.module);
	if (*key & BS_KEY_FUNCTION)
		bs_printf(out, "%s:", site.function);
	if (*key & BS_KEY_FILE)
		bs_printf(out, "%s:", site.file);
	if (*key & BS_KEY_LINE)
		bs_printf(out, "%u:", site.line);
	if (*key &
	    (BS_KEY_MODULE | BS_KEY_FUNCTION | BS_KEY_FILE | BS_KEY_LINE))
		bs_printf(out, " ");
}

void bs_debug(const u32 *key, const char *subject, const char *format, ...)
{
	static const struct bs_message_site site = { .origin = "dyndbg" };
	char text[MAX_MESSAGE];
	struct bs_buffer buffer;
	struct bs_out *out = bs_buffer(&buffer, text, sizeof(text));
	va_list args;

	print_prefix(out, key);
	if (subject)
		bs_printf(out, "%s: ", subject);
	va_start(args, format);
	bs_vprintf(out, format, args);
	va_end(args);
	if (buffer.length >= sizeof(text))
		memcpy(text + sizeof(text) - 5, "...\n", 4);

	if (*key & BS_KEY_TRACE)
		bs_text(&site, "%s", text);
	if (*key & BS_KEY_PRINT)
		bs_port_log(text);
}

static bool apply(const struct bs_query *query)
{
	bool found = false;

	for_each_key(image, key) {
		struct bs_debug_site site = describe(key);

		if (!bs_query_matches(query, &site))
			continue;
		*key = (*key & (query->keep | ~BS_KEY_FLAGS)) | query->set;
		found = true;
	}
	return found;
}

static void report_no_match(struct bs_span command, struct bs_buffer *error)
{
	while (command.size && (u8)command.text[0] <= ' ')
		command = (struct bs_span){ command.text + 1,
					    command.size - 1 };
	while (command.size && ((u8)command.text[command.size - 1] <= ' ' ||
				command.text[command.size - 1] == ';'))
		command.size--;
	bs_printf(&error->out, "%s \"%.*s\"",
		  error->length ? " or" : "no debug site matches",
		  BS_SPAN(command));
}

int bs_debug_query(const char *text, const char *module, struct bs_error *error)
{
	static char copy[MAX_QUERY];
	size_t size = bs_strnlen(text, MAX_QUERY) + 1;
	struct bs_buffer unmatched;
	struct bs_query query;
	char *next, *start;
	int result;

	if (size > MAX_QUERY)
		return bs_fail(error, "a query is at most %d bytes",
			       MAX_QUERY - 1);

	/* Nothing changes unless every command is well formed. */
	next = memcpy(copy, text, size);
	while ((result = bs_parse_query(&next, &query, error)) > 0)
		;
	if (result)
		return result;

	bs_buffer(&unmatched, error->text, sizeof(error->text));
	BS_FREEZE(held);
	next = memcpy(copy, text, size);
	for (start = next; bs_parse_query(&next, &query, error) > 0;
	     start = next) {
		query.module = query.module ?: module;
		if (apply(&query))
			continue;
		report_no_match(
			(struct bs_span){ text + (start - copy), next - start },
			&unmatched);
		result = -1;
	}
	bs_follow_keys();
	return result;
}

static void show_format(struct bs_out *out, const char *format)
{
	for (; *format; format++) {
		if (*format == '\n' || *format == '\t' || *format == '\r')
			bs_printf(out, "\\%c",
				  *format == '\n' ? 'n' :
				  *format == '\t' ? 't' :
						    'r');
		else if ((u8)*format < ' ' || *format == '"' || *format == '\\')
			bs_printf(out, "\\%03o", *format);
		else
			out->write(out, format, 1);
	}
}

void bs_show_debug_sites(struct bs_out *out)
{
	bs_printf(out, "# filename:lineno [module]function flags format\n");
	for_each_key(image, key) {
		struct bs_debug_site site = describe(key);

		if (out->closed)
			return;
		bs_printf(out, "%s:%u [%s]%s =", site.file, site.line,
			  site.module, site.function);
		for (unsigned int bit = 0; BS_FLAG_LETTERS[bit]; bit++)
			if (*key & BIT(bit))
				bs_printf(out, "%c", BS_FLAG_LETTERS[bit]);
		bs_printf(out, "%s \"", *key & BS_KEY_FLAGS ? "" : "_");
		show_format(out, site.format);
		bs_printf(out, "\"%s%s\n", site.class ? " class:" : "",
			  site.class ?: "");
	}
}
