// SPDX-License-Identifier: MIT
/* Large frames, and the lack of any, from -fstack-usage's lines: FILE:LINE:COLUMN:NAME SIZE KIND. */
#include <tools/mktables/mktables.h>

/* For C++, GCC writes a declaration: the name is what precedes the parameters. */
static bool is_named(const struct function *function, const char *name)
{
	const char *at = strchr(name, '(') ? strstr(name, function->name) :
					     NULL;

	return !strcmp(function->symbol, name) ||
	       !strcmp(function->name, name) ||
	       (at && at[strlen(function->name)] == '(' &&
		(at == name || strchr(" *&", at[-1])));
}

/* Of functions that share a name, the static ones know their files. */
static struct function *find_function(const struct image *image,
				      const char *file, const char *name)
{
	struct function *found = NULL;

	for (size_t i = 0; i < image->nr_functions; i++) {
		struct function *function = &image->functions[i];

		if (!is_named(function, name))
			continue;
		if (!strcmp(basename(function->file), file))
			return function;
		if (!*function->file || strchr(function->file, '('))
			found = function;
	}
	return found;
}

void read_frames(const struct image *image, const char *path)
{
	FILE *lines = fopen(path, "r");
	char *line = NULL;

	if (!lines)
		err(1, "%s", path);
	for (size_t room = 0; getline(&line, &room, lines) > 0;) {
		char *rest = line, *name = strsep(&rest, "\t");
		const char *file = basename(strsep(&name, ":"));
		u32 size = rest ? strtoul(rest, NULL, 10) : 1;
		bool naked = !size && arch.always_has_frame;
		struct function *function;

		if (!name || (size <= BS_SMALL_FRAME && !naked))
			continue;
		function = find_function(image, file,
					 name + strspn(name, "0123456789:"));
		if (function) {
			function->frame = max(function->frame, size);
			function->is_naked = naked && function->keeps_frame;
		}
	}
	free(line);
	fclose(lines);
}

void emit_large_frames(const struct image *image)
{
	size_t count = 0;

	emit_label("bs_large_frames");
	for (size_t i = 0; i < image->nr_functions; i++) {
		const struct function *function = &image->functions[i];
		struct bs_large_frame row = { function->start - image->base,
					      function->size, function->frame };

		if (row.bytes) {
			emit_words(&row.start, sizeof(row) / 4);
			count++;
		}
	}
	emit_count("bs_nr_large_frames", count);
}
