// SPDX-License-Identifier: MIT
#include <unistd.h>

#include <tools/bootscope/commands/commands.h>
#include <tools/bootscope/export/export.h>

static const struct format {
	const char *name, *ending;
	void (*write)(const struct boot *boot, FILE *file);
} formats[] = {
	{ "trace.dat", ".dat", export_dat },
	{ "json", ".json", export_json },
	{ "folded", ".folded", export_folded },
	{ "html", ".html", NULL }, /* see write_page() */
};

static const struct format *find_format(const struct options *options)
{
	const char *ending = strrchr(options->output ?: "", '.') ?: "";

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
		if (options->format ?
			    !strcmp(options->format, formats[i].name) :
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

static bool is_to_file(const struct options *options)
{
	return options->output && strcmp(options->output, "-") != 0;
}

void check_export(const struct options *options)
{
	const struct format *format = find_format(options);

	if (!options->output && isatty(STDOUT_FILENO))
		errx(EXIT_UNUSABLE, "export needs -o FILE");
	if (options->operands.at[1] && format->write)
		errx(EXIT_UNUSABLE,
		     "of the exports, only html compares two logs");
	for (char **log = options->operands.at; *log; log++)
		if (is_to_file(options) && same_file(options->output, *log))
			errx(EXIT_UNUSABLE, "-o %s would overwrite the log",
			     options->output);
	if (options->request.net && format->write != export_folded)
		errx(EXIT_UNUSABLE,
		     "--net would bend a timeline; of the exports, only folded takes it");
}

int command_export(const struct boot *old, const struct boot *boot,
		   const struct options *options)
{
	const struct format *format = find_format(options);

	need_records(boot, "export");
	if (is_to_file(options) && !freopen(options->output, "w", stdout))
		err(EXIT_UNUSABLE, "%s", options->output);
	warn_of_lacks(boot, LACKS_ANY);
	if (format->write)
		format->write(boot, stdout);
	else
		write_page(old, boot, options);
	if (is_to_file(options) && (fflush(stdout) || ferror(stdout)))
		err(EXIT_UNUSABLE, "%s", options->output);
	return 0;
}
