// SPDX-License-Identifier: MIT
#include <unistd.h>

#include <tools/bootscope/model/boot.h>

static const struct format {
	const char *name, *ending;
	void (*write)(FILE *file);
} formats[] = {
	{ "trace.dat", ".dat", export_dat },
	{ "json", ".json", export_json },
	{ "folded", ".folded", export_folded },
	{ "html", ".html", export_html },
};

static const struct format *find_format(void)
{
	const char *ending = strrchr(options.output ?: "", '.') ?: "";

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
		if (options.format ? !strcmp(options.format, formats[i].name) :
				     !strcmp(ending, formats[i].ending))
			return &formats[i];
	errx(EXIT_UNUSABLE,
	     "export needs --format trace.dat, json, folded or html");
}

static bool same_file(const char *a, const char *b)
{
	char *first = realpath(a, NULL), *second = realpath(b, NULL);
	bool same = first && second && !strcmp(first, second);

	free(first);
	free(second);
	return same;
}

int command_export(char **args)
{
	const struct format *format = find_format();
	bool to_file = options.output && strcmp(options.output, "-") != 0;
	FILE *file;

	if (!options.output && isatty(STDOUT_FILENO))
		errx(EXIT_UNUSABLE, "export needs -o FILE");
	if (to_file && same_file(options.output, args[0]))
		errx(EXIT_UNUSABLE, "-o %s would overwrite the log",
		     options.output);
	if (options.net && format->write != export_folded)
		errx(EXIT_UNUSABLE,
		     "--net would bend a timeline; of the exports, only folded takes it");
	open_dump(args[0], true);
	file = to_file ? fopen(options.output, "w") : stdout;
	if (!file)
		err(EXIT_UNUSABLE, "%s", options.output);
	format->write(file);
	if (to_file && (ferror(file) || fclose(file)))
		err(EXIT_UNUSABLE, "%s", options.output);
	return 0;
}
