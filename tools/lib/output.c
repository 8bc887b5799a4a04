// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <unistd.h>
#include <wchar.h>

#include <errno.h>
#include <libgen.h>
#include <sys/stat.h>

#include <tools/lib/output.h>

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
	if (!text) {
		fputs("null", file);
		return;
	}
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

const char *style(enum style which)
{
	static const char *const codes[] = { "\033[0m", "\033[1m", "\033[31m",
					     "\033[32m" };

	return isatty(STDOUT_FILENO) && !getenv("NO_COLOR") ? codes[which] : "";
}

void make_folder(const char *path)
{
	if (mkdir(path, 0777) && errno == ENOENT) {
		make_folder(dirname(strdupa(path)));
		mkdir(path, 0777);
	}
}

void put_member(const char *key, const char *text)
{
	printf(", \"%s\": ", key);
	put_json(stdout, text);
}
