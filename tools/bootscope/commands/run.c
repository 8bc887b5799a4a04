// SPDX-License-Identifier: MIT
/* Boots through the same makefiles as "make qemu-<arch>", which describe each machine. */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <tools/bootscope/commands/commands.h>
#include <tools/bootscope/input/fetch.h>
#include <tools/bootscope/input/search.h>

#define DEFAULT_PARAMETERS "trace_bootlevel ftrace=function_graph"
#define PROGRESS_LINES 200

struct words {
	char **at;
	size_t count, room;
};

struct run {
	const struct options *options;
	const char *build_folder;
	int lock;
	int elf; /* the image that was booted, or -1 */
	pid_t make;
	struct fetcher fetcher;
};

/*
 * An installed tool has the sources and images beside it; any other has its
 * checkout. Returns where the build goes.
 */
static const char *add_folders(struct words *command, const char *chosen)
{
	char *self = realpath("/proc/self/exe", NULL), *bin = dirname(self);
	char *tree = text_of("%s/../share/bootscope", bin);
	const char *cache = getenv("XDG_CACHE_HOME"), *build = BUILD_FOLDER;

	if (!access(tree, F_OK)) {
		*APPEND(*command) = text_of("INSTALLED=../../lib/bootscope");
		build = text_of("%s%s/bootscope/" VERSION,
				cache		       ?:
					getenv("HOME") ?:
							 "/tmp",
				cache ? "" : "/.cache");
	} else if (!access(SOURCE_TREE "/qemu.mk", F_OK)) {
		tree = SOURCE_TREE;
	} else {
		errx(EXIT_UNUSABLE,
		     "its checkout, %s, is gone; use make install",
		     SOURCE_TREE);
	}
	build = chosen ?: build;
	*APPEND(*command) = "-C";
	*APPEND(*command) = tree;
	*APPEND(*command) = text_of("O=%s", build);
	return *build == '/' ? build : text_of("%s/%s", tree, build);
}

/* Runs that share a build folder take turns to build, and to load what they built. */
static int lock_folder(const char *path)
{
	int fd;

	make_folder(path);
	fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (fd < 0)
		err(EXIT_UNUSABLE, "the build folder, %s", path);
	if (flock(fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) {
		warnx("waiting for another run that is using %s", path);
		flock(fd, LOCK_EX);
	}
	return fd;
}

/* Firmware reads the image from a disk later on, and gdb reads the ELF. */
static bool needs_folder_to_the_end(const struct options *options)
{
	EACH(variable, options->variables)
		if (!strncmp(*variable, "FIRMWARE=", 9) ||
		    !strncmp(*variable, "GDB=", 4))
			return true;
	return false;
}

static void leave_folder(struct run *run)
{
	char *folder = text_of("%s/%s", run->build_folder, run->options->arch);
	char *path = text_of("%s/kernel.elf", folder);

	run->elf = open(path, O_RDONLY | O_CLOEXEC);
	keep_elf(folder);
	free(folder);
	free(path);
	if (!needs_folder_to_the_end(run->options))
		close(run->lock);
}

static bool mentions(char **parameters, const char *text)
{
	while (*parameters && !strstr(*parameters, text))
		parameters++;
	return *parameters;
}

static void add_cmdline(struct words *command, const struct options *options,
			bool has_ram)
{
	char **parameters = options->operands.at;
	char *text;
	size_t size;
	FILE *line = open_memstream(&text, &size);

	fputs("CMDLINE=", line);
	if (!*parameters || options->keeps_defaults)
		fputs(DEFAULT_PARAMETERS " ", line);
	else if (mentions(parameters, "ftrace_graph_") &&
		 !mentions(parameters, "ftrace="))
		fputs("ftrace=function_graph ", line);
	for (; *parameters; parameters++) {
		const char *word = *parameters;
		int name = (int)strcspn(word, "= ");

		/* The shell took the quotes off a query, and the guest needs them. */
		if (memmem(word, name, "dyndbg", 6) && word[name] == '=' &&
		    !strchr(word, '"'))
			fprintf(line, "%.*s=\"%s\" ", name, word,
				word + name + 1);
		else
			fprintf(line, "%s ", word);
	}
	fputs(has_ram ? "trace_dump=" : "trace_dump=packed", line);
	fclose(line);
	*APPEND(*command) = text;
}

/* A file for the guest's memory, which outlasts it; or -1. A limit on files would apply. */
static int make_ram(const struct options *options)
{
	struct rlimit limit;

	if (options->serial || getrlimit(RLIMIT_FSIZE, &limit) ||
	    limit.rlim_cur != RLIM_INFINITY)
		return -1;
	return memfd_create("guest", 0);
}

static FILE *start_guest(struct run *run)
{
	const struct options *options = run->options;
	struct words words = { 0 }, *command = &words;
	int console[2];

	*APPEND(*command) = "make";
	*APPEND(*command) = "-s";
	*APPEND(*command) = text_of("-j%ld", sysconf(_SC_NPROCESSORS_ONLN));
	run->build_folder = add_folders(command, options->build_folder);
	*APPEND(*command) = "boot";
	*APPEND(*command) = text_of("ARCH=%s", options->arch);
	setenv("BOOT_TOOL", realpath("/proc/self/exe", NULL), true);
	*APPEND(*command) = "after_timeout=pack";
	EACH(variable, options->variables)
		*APPEND(*command) = *variable;
	run->fetcher.ram = make_ram(options);
	if (run->fetcher.ram >= 0)
		*APPEND(*command) = text_of("guest_ram=/dev/fd/%d",
					    run->fetcher.ram);
	add_cmdline(command, options, run->fetcher.ram >= 0);
	*APPEND(*command) = NULL;

	run->lock = lock_folder(run->build_folder);
	/* A make that runs this tool has settings of its own. */
	unsetenv("MAKEFLAGS");
	setenv("PWD", get_current_dir_name() ?: "/", true);
	if (pipe2(console, O_CLOEXEC))
		err(EXIT_UNUSABLE, "pipe");
	run->make = fork();
	if (run->make < 0)
		err(EXIT_UNUSABLE, "fork");
	if (!run->make) {
		/* However this tool ends, make does, and QEMU with it. */
		prctl(PR_SET_PDEATHSIG, SIGTERM);
		dup2(console[1], STDOUT_FILENO);
		execvp("make", command->at);
		err(EXIT_UNUSABLE, "make");
	}
	close(console[1]);
	return fdopen(console[0], "r");
}

/* Passes on warnings and panics. Returns whether there was any output. */
static bool capture(struct run *run)
{
	FILE *console = start_guest(run);
	size_t room = 0, dump_lines = 0, bytes = 0;
	bool terminal = isatty(STDERR_FILENO), failing = false;
	char *line = NULL;
	ssize_t size;

	while ((size = getline(&line, &room, console)) > 0) {
		if (!bytes)
			leave_folder(run);
		log_line(&run->fetcher, line, size);
		bytes += size;
		failing |= strstr(line, "Kernel panic") ||
			   strstr(line, "exceeded: ");
		if (strstr(line, BS_PACKED_MARKER)) {
			if (++dump_lines % PROGRESS_LINES == 0 && terminal)
				fprintf(stderr, "Receiving the dump: %zu KiB\r",
					bytes / 1024);
		} else if ((failing && *line == '[') ||
			   strstr(line, "warning: ") ||
			   !strncmp(line, "init:", 5)) {
			line[strcspn(line, "\n")] = '\0';
			bs_make_printable(line);
			fprintf(stderr, "%s\n", line);
		}
	}
	if (dump_lines >= PROGRESS_LINES && terminal)
		fputs("\033[K", stderr);
	free(line);
	return bytes;
}

static bool is_to_stdout(const struct options *options)
{
	return options->output && !strcmp(options->output, "-");
}

static void check_run(const struct options *options)
{
	if (!options->arch)
		errx(EXIT_UNUSABLE,
		     "run needs --arch x86, i386, arm64, arm, ppc64, ppc64be, ppc32, riscv or loongarch");
	for (char **word = options->operands.at; *word; word++)
		if (!strcmp(*word, "shell"))
			errx(EXIT_UNUSABLE,
			     "run has no prompt; put the commands in an init script, with --initrd");
	if (is_to_stdout(options) && options->json)
		errx(EXIT_UNUSABLE,
		     "-o - and --json both want standard output");
	/* An older log stays until this boot has something to put in its place. */
	if (options->output && !is_to_stdout(options) &&
	    access(options->output, W_OK) &&
	    access(dirname(strdupa(options->output)), W_OK))
		err(EXIT_UNUSABLE, "%s", options->output);
}

/* If the log takes standard output, the report goes to standard error. */
static void keep_log(FILE *log, const struct options *options)
{
	FILE *copy = is_to_stdout(options) ? fdopen(dup(STDOUT_FILENO), "w") :
					     fopen(options->output, "w");
	char chunk[65536];

	rewind(log);
	for (size_t size; copy && (size = fread(chunk, 1, sizeof(chunk), log));)
		fwrite(chunk, 1, size, copy);
	if (!copy || ferror(copy) || fclose(copy))
		err(EXIT_UNUSABLE, "%s",
		    is_to_stdout(options) ? "standard output" :
					    options->output);
	if (is_to_stdout(options))
		dup2(STDERR_FILENO, STDOUT_FILENO);
}

int command_run(const struct options *options)
{
	struct request request = options->request;
	struct run run = { options };
	struct boot *boot;
	const char *problem, *name = options->output && !is_to_stdout(options) ?
					     options->output :
					     "the console";
	bool booted;
	int status;
	FILE *log;

	check_run(options);
	log = run.fetcher.log = temporary_file();
	booted = capture(&run);
	waitpid(run.make, &status, 0);
	flush_temporary(log);
	if (!booted)
		errx(EXIT_UNUSABLE, "the guest did not start");
	if (options->output)
		keep_log(log, options);

	rewind(log);
	request.failed = status;
	if (status && run.elf >= 0)
		APPEND(*request.elves)->path = text_of("/proc/self/fd/%d",
						       run.elf);
	problem = load_boot(log, name, &request, &boot);
	if (problem)
		warnx("%s: %s", name,
		      status ?
			      "the guest stopped before it could dump its trace" :
			      problem);
	else
		command_report(boot, options);
	return status ? EXIT_GUEST_FAILED : problem ? EXIT_UNUSABLE : 0;
}
