// SPDX-License-Identifier: MIT
/* The large frames, from the lines that -fstack-usage writes: FILE:LINE:COLUMN:NAME SIZE KIND. */
#include <tools/mktables/mktables.h>

/* Of functions that share a name, the static ones know their files. */
static struct function *find_function(const struct image *image,
				      const char *file, const char *name)
{
	struct function *found = NULL;

	for (size_t i = 0; i < image->nr_functions; i++) {
		struct function *function = &image->functions[i];

		if (strcmp(function->name, name) != 0)
			continue;
		if (!strcmp(basename(function->file), file))
			return function;
		if (!*function->file)
			found = function;
	}
	return found;
}

static void read_frames(const struct image *image, FILE *lines, u32 *sizes)
{
	char *line = NULL;

	for (size_t room = 0; getline(&line, &room, lines) > 0;) {
		char *rest = line, *place = strsep(&rest, "\t");
		char *name = strrchr(place, ':');
		u32 size = rest ? strtoul(rest, NULL, 10) : 0;
		const struct function *function;

		if (!name || size <= BS_SMALL_FRAME)
			continue;
		place = basename(place);
		*strchrnul(place, ':') = '\0';
		function = find_function(image, place, name + 1);
		if (function)
			sizes[function - image->functions] =
				max(sizes[function - image->functions], size);
	}
	free(line);
}

void emit_large_frames(const struct image *image, const char *path)
{
	u32 *sizes = calloc(image->nr_functions + 1, sizeof(*sizes));
	FILE *lines = fopen(path, "r");
	size_t count = 0;

	if (!sizes || !lines)
		err(1, "%s", path);
	read_frames(image, lines, sizes);
	fclose(lines);

	emit_label("bs_large_frames");
	for (size_t i = 0; i < image->nr_functions; i++) {
		const struct function *function = &image->functions[i];
		struct bs_large_frame row = { function->start - image->base,
					      function->size, sizes[i] };

		if (row.bytes) {
			emit_words(&row.start, sizeof(row) / 4);
			count++;
		}
	}
	emit_count("bs_nr_large_frames", count);
	free(sizes);
}
