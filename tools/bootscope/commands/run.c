// SPDX-License-Identifier: MIT
/* Boots through the same makefiles as "make qemu-<arch>", which describe each machine. */
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <tools/bootscope/commands/commands.h>

#define DEFAULT_PARAMETERS "trace_bootlevel ftrace=function_graph"
#define PROGRESS_LINES 200

struct words {
	char **at;
	size_t count, room;
};

/* An installed tool has the sources and images beside it; any other has its checkout. */
static void add_folders(struct words *command)
{
	char *self = realpath("/proc/self/exe", NULL), *bin = dirname(self);
	char *tree = text_of("%s/../share/bootscope", bin);
	const char *cache = getenv("XDG_CACHE_HOME");

	*APPEND(*command) = "-C";
	if (!access(tree, F_OK)) {
		*APPEND(*command) = tree;
		*APPEND(*command) = text_of("INSTALLED=../../lib/bootscope");
		*APPEND(*command) = text_of("O=%s%s/bootscope/" VERSION,
					    cache		   ?:
						    getenv("HOME") ?:
								     "/tmp",
					    cache ? "" : "/.cache");
	} else if (!access(SOURCE_TREE "/qemu.mk", F_OK)) {
		*APPEND(*command) = SOURCE_TREE;
		*APPEND(*command) = "O=" BUILD_FOLDER;
	} else {
		errx(EXIT_UNUSABLE,
		     "its checkout, %s, is gone; use make install",
		     SOURCE_TREE);
	}
}

static bool mentions(char **parameters, const char *text)
{
	while (*parameters && !strstr(*parameters, text))
		parameters++;
	return *parameters;
}

static void add_cmdline(struct words *command, char **parameters)
{
	char *text;
	size_t size;
	FILE *line = open_memstream(&text, &size);

	fputs(*parameters ? "CMDLINE=" : "CMDLINE=" DEFAULT_PARAMETERS " ",
	      line);
	if (mentions(parameters, "ftrace_graph_") &&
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
	fputs("trace_dump=packed", line);
	fclose(line);
	*APPEND(*command) = text;
}

static FILE *start_guest(const struct options *options, pid_t *pid)
{
	struct words words = { 0 }, *command = &words;
	int console[2];

	*APPEND(*command) = "make";
	*APPEND(*command) = "-s";
	*APPEND(*command) = text_of("-j%ld", sysconf(_SC_NPROCESSORS_ONLN));
	add_folders(command);
	*APPEND(*command) = "boot";
	*APPEND(*command) = text_of("ARCH=%s", options->arch);
	setenv("BOOT_TOOL", realpath("/proc/self/exe", NULL), true);
	*APPEND(*command) = "after_timeout=pack";
	EACH(variable, options->variables)
		*APPEND(*command) = *variable;
	add_cmdline(command, options->operands.at);
	*APPEND(*command) = NULL;

	/* A make that runs this tool has settings of its own. */
	unsetenv("MAKEFLAGS");
	if (pipe2(console, O_CLOEXEC))
		err(EXIT_UNUSABLE, "pipe");
	*pid = fork();
	if (*pid < 0)
		err(EXIT_UNUSABLE, "fork");
	if (!*pid) {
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
static bool capture(FILE *console, FILE *log)
{
	size_t room = 0, dump_lines = 0, bytes = 0;
	bool terminal = isatty(STDERR_FILENO), failing = false;
	char *line = NULL;
	ssize_t size;

	while ((size = getline(&line, &room, console)) > 0) {
		fwrite(line, size, 1, log);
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

int command_run(const struct options *options)
{
	struct request request = options->request;
	struct boot *boot;
	const char *problem, *name = options->output ?: "the console";
	bool booted;
	int status;
	FILE *log;
	pid_t pid;

	if (!options->arch)
		errx(EXIT_UNUSABLE,
		     "run needs --arch x86, arm64, ppc64 or riscv");
	for (char **word = options->operands.at; *word; word++)
		if (!strcmp(*word, "shell"))
			errx(EXIT_UNUSABLE,
			     "run has no prompt; put the commands in an init script, with --initrd");
	/* An older log stays until this boot has something to put in its place. */
	if (options->output && access(options->output, W_OK) &&
	    access(dirname(strdupa(options->output)), W_OK))
		err(EXIT_UNUSABLE, "%s", options->output);
	log = tmpfile();
	if (!log)
		err(EXIT_UNUSABLE, "a temporary file");

	booted = capture(start_guest(options, &pid), log);
	waitpid(pid, &status, 0);
	if (!booted)
		errx(EXIT_UNUSABLE, "the guest did not start");
	if (options->output) {
		FILE *copy = fopen(options->output, "w");

		rewind(log);
		for (int c; copy && (c = getc_unlocked(log)) != EOF;)
			putc_unlocked(c, copy);
		if (!copy || ferror(copy) || fclose(copy))
			err(EXIT_UNUSABLE, "%s", options->output);
	}

	rewind(log);
	request.failed = status;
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
