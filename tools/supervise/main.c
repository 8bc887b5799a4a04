// SPDX-License-Identifier: MIT
/*
 * supervise SECONDS TOOL COMMAND QEMU ARGUMENT...
 *
 * Passes the guest's console on. Once that has been silent for SECONDS (0: never),
 * it saves the guest's memory, in $BOOT_CORE if that is set, and runs TOOL COMMAND
 * on it. Exits 0 only if the guest powered off with success, was never reset
 * without saying so first, and all that it printed was written.
 */
#include <sys/wait.h>
#include <termios.h>

#include <tools/supervise/supervise.h>

#define MAX_SECONDS 1e6
#define MAX_SILENT_RESETS 4
#define SECONDS_TO_QUIT 2

volatile sig_atomic_t stopped_by;
static pid_t qemu;

static enum { RUNNING, ANNOUNCED, RESETTING } phase;
static bool reset_unasked;
static unsigned int silent_resets;

/* Asked nicely, QEMU removes its own sockets and files. */
static void quit(void)
{
	monitor_send("{\"execute\": \"quit\"}");
	alarm(SECONDS_TO_QUIT);
}

static void on_signal(int signal)
{
	if (signal == SIGALRM) {
		if (qemu)
			kill(qemu, SIGKILL);
	} else if (!stopped_by) {
		stopped_by = signal;
		quit();
	}
}

static pid_t spawn(char **command, int input, int output)
{
	pid_t pid = fork();

	if (pid < 0)
		err(1, "fork");
	if (pid)
		return pid;
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	dup2(input, STDIN_FILENO);
	dup2(output, STDOUT_FILENO);
	execvp(command[0], command);
	err(127, "%s", command[0]);
}

static int wait_for(pid_t pid)
{
	int status = 1;

	while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
		;
	return status;
}

static void end_at_next_reset(void)
{
	monitor_send(
		"{\"execute\": \"set-action\", \"arguments\": {\"reboot\": \"shutdown\"}}");
}

static void note_reset(void)
{
	reset_unasked |= phase == RUNNING;
	phase = RESETTING;
	if (++silent_resets == MAX_SILENT_RESETS) {
		reset_unasked = true;
		end_at_next_reset();
	}
}

static void note_output(void)
{
	if (phase != RESETTING)
		return;
	/* Firmware may reset twice, so one reset lasts until there is output again. */
	phase = RUNNING;
	silent_resets = 0;
	/* The next boot may dump the trace; a further reset would be a loop. */
	if (reset_unasked)
		end_at_next_reset();
}

/* Returns false if @text could not be written. */
static bool pass_on(char *text, ssize_t size)
{
	static struct matcher reboot = { .text = "Restarting system" };
	/* A serial line's carriage returns only get in the way in a file. */
	bool keep_returns = isatty(STDOUT_FILENO);
	size_t kept = 0;

	for (ssize_t i = 0; i < size; i++) {
		watch_for_prompt(text[i]);
		if (completes(&reboot, text[i]))
			phase = ANNOUNCED;
		if (keep_returns || text[i] != '\r')
			text[kept++] = text[i];
	}
	if (size > 0)
		note_output();
	return output_write(text, kept);
}

/* Returns false if the guest fell silent. */
static bool relay(int console, int timeout_ms)
{
	char text[65536];

	for (;;) {
		struct pollfd inputs[] = { { console, POLLIN, 0 },
					   { monitor, POLLIN, 0 } };
		int ready = poll(inputs, 2, timeout_ms);

		if (!ready || stopped_by)
			return ready;
		/* The console first, as what it says comes before any reset that it announces. */
		if (inputs[0].revents) {
			ssize_t size = read(console, text, sizeof(text));

			if (!size)
				return true;
			if (!pass_on(text, size)) {
				quit();
				return true;
			}
		}
		if (inputs[1].revents && monitor_read())
			note_reset();
		/* QEMU writes a byte at a time; waking for each would slow it. */
		usleep(1000);
	}
}

/* Unless it is to be kept, the image has no name, so it cannot be left behind. */
static int save_core(const char *program)
{
	const char *path = getenv("BOOT_CORE");
	FILE *file = path && *path ? fopen(path, "w+") : NULL;
	bool (*save)(int) = strstr(basename(program), "loongarch") ?
				    save_loongarch_core :
				    monitor_save_core;

	if (!file && path && *path)
		warn("CORE=%s", path);
	file = file ?: tmpfile();
	if (file && save(fileno(file)))
		return fileno(file);
	if (!stopped_by)
		warnx("the guest's memory could not be saved");
	return -1;
}

int main(int argc, char **argv)
{
	static const int signals[] = { SIGINT, SIGTERM, SIGHUP, SIGPIPE,
				       SIGALRM };
	struct termios terminal;
	bool has_terminal = !tcgetattr(STDIN_FILENO, &terminal), alive;
	int input_flags = fcntl(STDIN_FILENO, F_GETFL);
	int input, console[2], status, core = -1;
	double seconds;
	char *end;

	if (argc < 5)
		errx(2,
		     "usage: supervise SECONDS TOOL COMMAND QEMU ARGUMENT...");
	seconds = strtod(argv[1], &end);
	if (*end || !(seconds >= 0 && seconds <= MAX_SECONDS))
		errx(2, "TIMEOUT=%s is not a number of seconds up to %.0f",
		     argv[1], MAX_SECONDS);

	output_open();
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	input = has_terminal ? STDIN_FILENO : start_feeder();
	if (pipe2(console, O_CLOEXEC))
		err(1, "pipe");
	qemu = spawn(monitor_open(argv + 4), input, console[1]);
	close(console[1]);
	monitor_started();
	for (size_t i = 0; i < sizeof(signals) / sizeof(*signals); i++)
		sigaction(signals[i],
			  &(struct sigaction){ .sa_handler = on_signal,
					       .sa_flags = SA_RESTART },
			  NULL);

	alive = relay(console[0], seconds ? (int)(seconds * 1000) : -1);
	if (!alive) {
		core = save_core(argv[4]);
		quit();
	}
	/* With nobody to read it, a full pipe would keep QEMU from quitting. */
	close(console[0]);
	status = wait_for(qemu);
	qemu = 0;
	while (monitor >= 0)
		if (monitor_read())
			note_reset();
	/* A guest that fails makes QEMU exit without tidying up. */
	unlink(getenv("BOOT_SOCKET") ?: "");
	if (has_terminal) {
		tcsetattr(STDIN_FILENO, TCSANOW, &terminal);
		fcntl(STDIN_FILENO, F_SETFL, input_flags);
	}

	if (stopped_by)
		return 128 + stopped_by;
	if (reset_unasked)
		warnx("the guest was reset unexpectedly; with trace_persist, the boot after that shows where");
	if (!alive)
		warnx("timed out: the guest was silent for %s s (TIMEOUT)",
		      argv[1]);
	/* Standard output is the console's, to which only a packed dump belongs. */
	if (core >= 0)
		wait_for(spawn((char *[]){ argv[2], argv[3], "-", NULL }, core,
			       strcmp(argv[3], "pack") ? STDERR_FILENO :
							 STDOUT_FILENO));
	return !output_check() || status || !alive || reset_unasked;
}
