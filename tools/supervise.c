// SPDX-License-Identifier: MIT
/*
 * supervise SECONDS QEMU ARGUMENT...
 *
 * Passes the guest's console on, and gives up once it has been silent for
 * SECONDS (0: never). Exits 0 only if the guest powered off with success.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#define MAX_SECONDS 1e6
#define CTRL_C 3
#define CTRL_D 4
#define PROMPT "bootscope# "

static volatile sig_atomic_t stopped_by;
static pid_t qemu;
static int qemu_input = STDIN_FILENO, prompts_seen = -1;

static void stop(int signal)
{
	stopped_by = signal;
	kill(qemu, SIGKILL);
}

static void wait_for_prompt(int prompts)
{
	char token;

	if (read(prompts, &token, 1) != 1)
		_exit(0);
}

static _Noreturn void feed(int prompts, int guest)
{
	bool mid_line = false;
	char c;

	while (read(STDIN_FILENO, &c, 1) > 0) {
		if (c == '\r')
			continue;
		if (!mid_line && c != CTRL_C)
			wait_for_prompt(prompts);
		dprintf(guest, "%c", c);
		mid_line = c != '\n' && c != CTRL_C;
	}
	if (mid_line)
		dprintf(guest, "\n");
	for (;;) {
		wait_for_prompt(prompts);
		dprintf(guest, "%c", CTRL_D);
	}
}

/*
 * Firmware discards input that comes early, or stops its countdown for it. So
 * input from a file or a pipe goes in a line at each prompt, and then Ctrl-D.
 */
static void start_feeder(void)
{
	int input[2], prompts[2];
	pid_t feeder;

	if (pipe2(input, O_CLOEXEC) || pipe2(prompts, O_CLOEXEC) ||
	    (feeder = fork()) < 0)
		err(1, "standard input");
	if (!feeder) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		close(prompts[1]);
		feed(prompts[0], input[1]);
	}
	qemu_input = input[0];
	prompts_seen = prompts[1];
}

static void watch_for_prompt(char c)
{
	static size_t matched;

	matched = c == PROMPT[matched] ? matched + 1 : c == PROMPT[0];
	if (PROMPT[matched])
		return;
	dprintf(prompts_seen, ".");
	matched = 0;
}

static int start(char **command)
{
	int console[2];

	if (pipe(console))
		err(1, "pipe");
	qemu = fork();
	if (qemu < 0)
		err(1, "fork");
	if (!qemu) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		dup2(qemu_input, STDIN_FILENO);
		dup2(console[1], STDOUT_FILENO);
		close(console[0]);
		close(console[1]);
		execvp(command[0], command);
		err(127, "%s", command[0]);
	}
	close(console[1]);
	return console[0];
}

/* Returns false if the guest fell silent. */
static bool relay(int console, int timeout_ms)
{
	/* A serial line's carriage returns only get in the way in a file. */
	bool keep_returns = isatty(STDOUT_FILENO);
	struct pollfd input = { .fd = console, .events = POLLIN };
	char text[65536];

	for (;;) {
		int ready = poll(&input, 1, timeout_ms);
		ssize_t size = ready > 0 ? read(console, text, sizeof(text)) :
					   -1;

		if (!ready || !size || stopped_by)
			return ready;
		for (ssize_t i = 0; i < size; i++) {
			if (keep_returns || text[i] != '\r')
				putchar(text[i]);
			if (prompts_seen >= 0)
				watch_for_prompt(text[i]);
		}
		fflush(stdout);
		/* QEMU writes a byte at a time; waking for each would slow it. */
		usleep(1000);
	}
}

int main(int argc, char **argv)
{
	static const int signals[] = { SIGINT, SIGTERM, SIGHUP, SIGPIPE };
	struct termios terminal;
	bool has_terminal = !tcgetattr(STDIN_FILENO, &terminal), alive;
	int console, status;
	double seconds;
	char *end;

	if (argc < 3)
		errx(2, "usage: supervise SECONDS QEMU ARGUMENT...");
	seconds = strtod(argv[1], &end);
	if (*end || !(seconds >= 0 && seconds <= MAX_SECONDS))
		errx(2, "TIMEOUT=%s is not a number of seconds up to %.0f",
		     argv[1], MAX_SECONDS);

	if (!has_terminal)
		start_feeder();
	console = start(argv + 2);
	for (size_t i = 0; i < sizeof(signals) / sizeof(*signals); i++)
		signal(signals[i], stop);
	alive = relay(console, seconds ? (int)(seconds * 1000) : -1);
	if (!alive)
		kill(qemu, SIGKILL);
	while (waitpid(qemu, &status, 0) < 0 && errno == EINTR)
		;
	if (has_terminal)
		tcsetattr(STDIN_FILENO, TCSANOW, &terminal);

	if (stopped_by)
		return 128 + stopped_by;
	if (!alive)
		errx(1, "timed out: the guest was silent for %s s (TIMEOUT)",
		     argv[1]);
	return status ? 1 : 0;
}
