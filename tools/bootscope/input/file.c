// SPDX-License-Identifier: MIT
/* Opens what a command is given: a log, or a memory image that becomes one. */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <tools/bootscope/input/file.h>
#include <tools/bootscope/input/pack.h>

const char *input_name(const char *path)
{
	return strcmp(path, "-") ? path : "standard input";
}

static FILE *temporary_file(void)
{
	FILE *file = fdopen(memfd_create("input", MFD_CLOEXEC), "w+");

	if (!file)
		err(EXIT_UNUSABLE, "a temporary file");
	return file;
}

/* Whatever cannot be mapped is copied to a file that can. */
static FILE *open_mappable(const char *path, size_t *size)
{
	FILE *file = strcmp(path, "-") ? fopen(path, "r") : stdin, *copy;
	static char chunk[65536];
	struct stat status;

	if (!file || fstat(fileno(file), &status))
		err(EXIT_UNUSABLE, "%s", path);
	*size = status.st_size;
	if (S_ISREG(status.st_mode))
		return file;
	copy = temporary_file();
	for (size_t got; (got = fread(chunk, 1, sizeof(chunk), file));)
		fwrite(chunk, got, 1, copy);
	if (ferror(file))
		errx(EXIT_UNUSABLE, "%s: it cannot be read as a file", path);
	if (fflush(copy))
		err(EXIT_UNUSABLE, "%s", input_name(path));
	*size = ftell(copy);
	rewind(copy);
	return copy;
}

/* Returns whether @file is a memory image, and then has written its dumps to @log. */
static bool convert(FILE *file, size_t size, const char *name, FILE *log)
{
	const u8 *bytes = mmap(NULL, size + !size, PROT_READ, MAP_PRIVATE,
			       fileno(file), 0);
	const char *problem;
	bool is_image;

	if (bytes == MAP_FAILED)
		err(EXIT_UNUSABLE, "%s", name);
	problem = pack_image(bytes, size, log, &is_image);
	if (problem)
		errx(EXIT_UNUSABLE, "%s: %s", name, problem);
	munmap((void *)bytes, size + !size);
	return is_image;
}

FILE *open_log(const char *path)
{
	size_t size;
	FILE *file = open_mappable(path, &size), *log = temporary_file();
	bool is_image = convert(file, size, input_name(path), log);

	fclose(is_image ? file : log);
	rewind(is_image ? log : file);
	return is_image ? log : file;
}

void pack_file(const char *path, FILE *log)
{
	size_t size;
	FILE *file = open_mappable(path, &size);

	if (!convert(file, size, input_name(path), log))
		errx(EXIT_UNUSABLE,
		     "%s: it is no memory image of a traced program",
		     input_name(path));
	fclose(file);
}
