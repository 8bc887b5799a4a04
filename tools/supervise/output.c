// SPDX-License-Identifier: MIT
/* Standard output. A log that is not whole must not pass for a good run. */
#include <tools/supervise/supervise.h>

static int lost;

/* Were it closed, the next file to be opened would take its place. */
void output_open(void)
{
	if (fcntl(STDOUT_FILENO, F_GETFL) < 0)
		err(1, "standard output");
	signal(SIGXFSZ, SIG_IGN);
}

bool output_write(const char *text, size_t size)
{
	while (size && !lost && !stopped_by) {
		ssize_t done = write(STDOUT_FILENO, text, size);

		if (done >= 0) {
			text += done;
			size -= done;
		} else if (errno == EAGAIN) {
			/* QEMU makes a terminal non-blocking, for us as well. */
			poll(&(struct pollfd){ STDOUT_FILENO, POLLOUT, 0 }, 1,
			     -1);
		} else if (errno != EINTR) {
			lost = errno;
		}
	}
	return !lost;
}

/* Some file systems report a failed write only when the file is closed. */
bool output_check(void)
{
	if (!lost && close(dup(STDOUT_FILENO)))
		lost = errno;
	if (lost)
		warnx("standard output: %s", strerror(lost));
	return !lost;
}
