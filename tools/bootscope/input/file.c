// SPDX-License-Identifier: MIT
/* Opens what a command is given: a log, or a memory image that becomes one. */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <tools/bootscope/model/boot.h>

static const char *name_of(const char *path)
{
	return strcmp(path, "-") ? path : "standard input";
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
	copy = fdopen(memfd_create("input", MFD_CLOEXEC), "w+");
	for (size_t got; copy && (got = fread(chunk, 1, sizeof(chunk), file));)
		fwrite(chunk, got, 1, copy);
	if (ferror(file))
		errx(EXIT_UNUSABLE, "%s: it cannot be read as a file", path);
	if (!copy || fflush(copy))
		err(EXIT_UNUSABLE, "%s", name_of(path));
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

struct dump *open_dump(const char *path, bool is_last)
{
	const char *name = name_of(path), *problem;
	size_t size, packed_size;
	FILE *file = open_mappable(path, &size);
	char *packed;
	FILE *log = open_memstream(&packed, &packed_size);
	bool is_image = convert(file, size, name, log);

	fclose(log);
	if (is_image) {
		fclose(file);
		file = fmemopen(packed, packed_size, "r");
	}
	problem = load_boot(file, name);
	if (problem)
		errx(EXIT_UNUSABLE, "%s: %s", name, problem);
	fclose(file);
	free(packed);
	if (is_last)
		refuse_unused_elf(dump);
	return dump;
}

int command_pack(char **args)
{
	size_t size;
	FILE *file = open_mappable(args[0], &size);

	if (!convert(file, size, name_of(args[0]), stdout))
		errx(EXIT_UNUSABLE,
		     "%s: it is no memory image of a traced program",
		     name_of(args[0]));
	return 0;
}
