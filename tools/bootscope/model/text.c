// SPDX-License-Identifier: MIT
/* Small things that every command prints with. */
#include <search.h>
#include <stdarg.h>
#include <unistd.h>
#include <wchar.h>

#include <tools/bootscope/model/boot.h>

#define EPROBE_DEFER 517

void *resize(void *at, size_t *count, size_t *room, size_t wanted, size_t size)
{
	if (wanted > *room || !at) {
		*room = max(wanted + wanted / 2, 4UL);
		at = reallocarray(at, *room, size);
		if (!at)
			err(EXIT_UNUSABLE, NULL);
	}
	if (wanted > *count)
		memset((char *)at + *count * size, 0, (wanted - *count) * size);
	*count = wanted;
	return at;
}

static int by_value(const void *a, const void *b)
{
	return ORDER(a, b);
}

static void keep(void *key)
{
}

bool is_new(void **seen, u64 key)
{
	return !tfind((void *)key, seen, by_value) &&
	       tsearch((void *)key, seen, by_value);
}

void free_set(void *set)
{
	tdestroy(set, keep);
}

void log_warn(const char *name, const char *format, ...)
{
	va_list args;

	fprintf(stderr, "bootscope: %s%s", name ?: "", name ? ": " : "");
	va_start(args, format);
	vfprintf(stderr, format, args);
	va_end(args);
	fputc('\n', stderr);
}

char *text_of(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		err(EXIT_UNUSABLE, NULL);
	va_end(args);
	return text;
}

static FILE *out_file;

static void write_to_file(struct bs_out *out, const char *text, size_t size)
{
	fwrite_unlocked(text, 1, size, out_file);
}

struct bs_out *file_out(FILE *file)
{
	static struct bs_out out = { .write = write_to_file };

	out_file = file;
	return &out;
}

/* Also safe inside a <script>. What is not UTF-8 is replaced. */
void put_json(FILE *file, const char *text)
{
	fputc('"', file);
	for (size_t left = strlen(text), size; left;
	     text += size, left -= size) {
		wchar_t c;

		size = mbrtowc(&c, text, left, &(mbstate_t){ 0 });
		if (size > left || c > 0x10ffff) {
			c = 0xfffd;
			size = 1;
		}
		if (c < ' ' || c == 0xfffd ||
		    (c < 0x80 && strchr("\"\\<>&\x7f", c)))
			fprintf(file, "\\u%04x", (unsigned int)c);
		else
			fwrite_unlocked(text, 1, size, file);
	}
	fputc('"', file);
}

static char *scratch(void)
{
	static char texts[8][64];
	static unsigned int next;

	return texts[next++ % ARRAY_SIZE(texts)];
}

const char *time_text(u64 ns)
{
	char *text = scratch();

	if (ns >= NSEC_PER_SEC)
		sprintf(text, "%.3f s", ns / 1e9);
	else if (ns >= NSEC_PER_MSEC)
		sprintf(text, "%.3f ms", ns / 1e6);
	else
		sprintf(text, "%.3f us", ns / 1e3);
	return text;
}

const char *errno_text(int error)
{
	const char *name = error == -EPROBE_DEFER ? "EPROBE_DEFER" :
			   error < 0 && error > -EPROBE_DEFER ?
						    strerrorname_np(-error) :
						    NULL;
	char *text = scratch();

	sprintf(text, name ? "%d (%s)" : "%d", error, name);
	return text;
}

const char *event_text(const struct bs_event *event)
{
	static char text[2048];
	struct bs_buffer buffer;
	struct bs_out *out = bs_buffer(&buffer, text, sizeof(text));

	if (event->type == BS_EVENT_STACK) {
		bs_printf(out, "<stack trace>");
		for (u32 i = 0; i < event->nr_words; i++)
			bs_printf(out, " => %s",
				  function_label(
					  function_at(event->words[i] - 1)));
	} else {
		bs_printf(out, "%s: ", event->origin);
		bs_print_message(out, &dump->image, event);
	}
	return text;
}

const char *style(enum style which)
{
	static const char *const codes[] = { "\033[0m", "\033[1m", "\033[31m",
					     "\033[32m" };

	return isatty(STDOUT_FILENO) && !getenv("NO_COLOR") ? codes[which] : "";
}
