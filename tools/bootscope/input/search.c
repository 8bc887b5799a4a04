// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <glob.h>
#include <libgen.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <tools/bootscope/input/search.h>
#include <tools/lib/array.h>
#include <tools/lib/image.h>
#include <tools/lib/output.h>

#define KEPT_BUILDS 32

static char *cache_folder(void)
{
	const char *cache = getenv("XDG_CACHE_HOME");

	return text_of("%s%s/bootscope/builds",
		       cache		      ?:
			       getenv("HOME") ?:
						"/nonexistent",
		       cache ? "" : "/.cache");
}

/* A folder's own name is no pattern. */
static glob_t files_in(const char *folder, const char *pattern)
{
	char *escaped = calloc(2, strlen(folder) + 1), *to = escaped, *whole;
	glob_t found = { 0 };

	for (; *folder; *to++ = *folder++)
		if (strchr("\\*?[{}", *folder))
			*to++ = '\\';
	whole = text_of("%s/%s", escaped, pattern);
	glob(whole, GLOB_BRACE, NULL, &found);
	free(escaped);
	free(whole);
	return found;
}

static bool is_elf_with(const char *path, const void *bytes, size_t size)
{
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	void *file = MAP_FAILED;
	struct stat status;
	bool found;

	if (fd >= 0 && !fstat(fd, &status) && S_ISREG(status.st_mode) &&
	    status.st_size > (off_t)sizeof(Elf64_Ehdr))
		file = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd,
			    0);
	if (fd >= 0)
		close(fd);
	if (file == MAP_FAILED)
		return false;
	found = !memcmp(file, ELFMAG, SELFMAG) &&
		memmem(file, status.st_size, bytes, size);
	munmap(file, status.st_size);
	return found;
}

static char *search_in(const char *folder, const char *pattern,
		       const void *bytes, size_t size)
{
	glob_t files = files_in(folder, pattern);
	char *path = NULL;

	for (size_t i = 0; !path && i < files.gl_pathc; i++)
		if (is_elf_with(files.gl_pathv[i], bytes, size))
			path = strdup(files.gl_pathv[i]);
	globfree(&files);
	return path;
}

char *search_for_elf(const char *build_id, const char *log)
{
	static const char nearby[] = "{*.elf,u-boot,*/*.elf,build/*/*.elf}";
	char *cache = cache_folder(), *self = realpath("/proc/self/exe", NULL),
	     *path;
	char *kept = text_of("%s/kernel.elf", build_id);
	u8 note[4 + 20] = "GNU";
	size_t size = 4;

	/* The ID is a dump's, and no path. */
	for (const char *at = build_id;
	     size < sizeof(note) && strspn(at, "0123456789abcdef") >= 2;
	     at += 2)
		note[size++] = strtoul((char[]){ at[0], at[1], 0 }, NULL, 16);
	path = size == 4 || strlen(build_id) != 2 * (size - 4) ?
		       NULL :
	       search_in(cache, kept, note, size)		    ?:
	       search_in(dirname(strdupa(log)), nearby, note, size) ?:
	       search_in(".", nearby, note, size)		    ?:
		       search_in(self ? dirname(self) : ".",
				 "{*,../lib/bootscope/*}/kernel.elf", note,
				 size);
	free(cache);
	free(self);
	free(kept);
	return path;
}

char *search_for_module(const char *kernel, const char *build_id,
			const char *name)
{
	char *info = text_of("%s%c%s", name, 0, build_id);
	char *path = search_in(dirname(strdupa(kernel)), "modules/*.ko", info,
			       strlen(name) + strlen(build_id) + 2);

	free(info);
	return path;
}

/* A copy that is cut short never gets its name. */
static void copy_into(const char *folder, const char *path)
{
	char *name = text_of("%s/%s", folder, basename(strdupa(path)));
	char *part = text_of("%s.%d", name, getpid());
	int from = open(path, O_RDONLY | O_CLOEXEC);
	int to = open(part, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	ssize_t size;

	while ((size = sendfile(to, from, NULL, 1 << 30)) > 0)
		;
	if (close(to) || size || rename(part, name))
		unlink(part);
	close(from);
	free(name);
	free(part);
}

static int newest_first(const void *left, const void *right)
{
	struct stat a = { 0 }, b = { 0 };

	stat(*(char *const *)left, &a);
	stat(*(char *const *)right, &b);
	return ORDER(b.st_mtime, a.st_mtime);
}

static void forget_old_builds(const char *cache)
{
	glob_t builds = files_in(cache, "*");

	if (builds.gl_pathc > KEPT_BUILDS)
		qsort(builds.gl_pathv, builds.gl_pathc, sizeof(char *),
		      newest_first);
	for (size_t i = KEPT_BUILDS; i < builds.gl_pathc; i++) {
		glob_t files = files_in(builds.gl_pathv[i],
					"{modules/*.ko,modules,kernel.elf}");

		for (size_t j = 0; j < files.gl_pathc; j++)
			remove(files.gl_pathv[j]);
		rmdir(builds.gl_pathv[i]);
		globfree(&files);
	}
	globfree(&builds);
}

void keep_elf(const char *folder)
{
	char *cache = cache_folder(),
	     *kernel = text_of("%s/kernel.elf", folder), *build, *modules;
	glob_t files = files_in(folder, "modules/*.ko");
	char id[BUILD_ID_TEXT_SIZE];
	struct image image = { .failure_status = EXIT_UNUSABLE };

	if (!access(kernel, R_OK)) {
		image_read(&image, kernel, false);
		spell_build_id(&image, id);
		build = text_of("%s/%s", cache, id);
		modules = text_of("%s/modules", build);
		make_folder(modules);
		copy_into(build, kernel);
		for (size_t i = 0; i < files.gl_pathc; i++)
			copy_into(modules, files.gl_pathv[i]);
		forget_old_builds(cache);
		free(build);
		free(modules);
	}
	globfree(&files);
	free(cache);
	free(kernel);
}
