// SPDX-License-Identifier: MIT
/*
 * supervise SECONDS QEMU ARGUMENT...
 *
 * Passes the guest's console on, and gives up once it has been silent for
 * SECONDS (0: never). Exits 0 only if the guest powered off with success.
 */
#include <err.h>
#include <errno.h>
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

static volatile sig_atomic_t stopped_by;
static pid_t qemu;

static void stop(int signal)
{
	stopped_by = signal;
	kill(qemu, SIGKILL);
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
		for (ssize_t i = 0; i < size; i++)
			if (keep_returns || text[i] != '\r')
				putchar(text[i]);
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
