// SPDX-License-Identifier: MIT
#include <sys/socket.h>

#include <tools/supervise/supervise.h>

#define PATIENCE_MS 10000
#define CHUNK 65536

int monitor;
static int qemu_end, core[2];
static bool saved, refused;

char **monitor_open(char **command)
{
	size_t count = 0;
	char **longer;
	int ends[2];

	while (command[count])
		count++;
	longer = calloc(count + 5, sizeof(*longer));
	if (!longer || socketpair(AF_UNIX, SOCK_STREAM, 0, ends) ||
	    pipe(core) ||
	    asprintf(&longer[count + 1], "socket,id=supervise,fd=%d", ends[1]) <
		    0)
		err(1, "QEMU's monitor");
	monitor = ends[0];
	qemu_end = ends[1];
	fcntl(monitor, F_SETFD, FD_CLOEXEC);
	fcntl(core[0], F_SETFD, FD_CLOEXEC);
	memcpy(longer, command, count * sizeof(*command));
	longer[count] = "-chardev";
	longer[count + 2] = "-mon";
	longer[count + 3] = "chardev=supervise,mode=control";
	return longer;
}

void monitor_started(void)
{
	close(qemu_end);
	close(core[1]);
	monitor_send("{\"execute\": \"qmp_capabilities\"}");
}

void monitor_send(const char *json)
{
	send(monitor, json, strlen(json), MSG_NOSIGNAL | MSG_DONTWAIT);
}

bool monitor_read(void)
{
	static struct matcher reset = { .text = ": \"RESET\"" };
	/* Under -no-reboot, there is only a shutdown with this for a reason. */
	static struct matcher reason = { .text = "guest-reset" };
	static struct matcher answer = { .text = ": \"core\"" };
	static struct matcher error = { .text = "error\"" };
	bool was_reset = false;
	char text[4096];
	ssize_t size = read(monitor, text, sizeof(text));

	if (!size || (size < 0 && errno != EINTR))
		monitor = -1;
	for (ssize_t i = 0; i < size; i++) {
		was_reset |= completes(&reset, text[i]);
		was_reset |= completes(&reason, text[i]);
		saved |= completes(&answer, text[i]);
		refused |= completes(&error, text[i]);
	}
	return was_reset;
}

/* Returns false when there is no more, or no room. */
static bool copy_chunk(int file, off_t *size)
{
	static const char zeros[CHUNK];
	static char chunk[CHUNK];
	ssize_t got = read(core[0], chunk, sizeof(chunk));

	if (got > 0 && memcmp(chunk, zeros, got) != 0 &&
	    pwrite(file, chunk, got, *size) != got) {
		warn("the memory image");
		refused = true;
	}
	*size += got > 0 ? got : 0;
	return got > 0 && !refused;
}

/* Runs @command, whose arguments end with one that takes the pipe's path, and adds that to @file. */
static bool receive(const char *command, const char *arguments, int file,
		    off_t *size)
{
	struct pollfd inputs[] = { { core[0], POLLIN, 0 },
				   { monitor, POLLIN, 0 } };
	char request[256];

	snprintf(
		request, sizeof(request),
		"{\"execute\": \"%s\", \"id\": \"core\", \"arguments\": {%s/dev/fd/%d\"}}",
		command, arguments, core[1]);
	fcntl(core[0], F_SETPIPE_SZ, 16 * CHUNK);
	saved = false;
	monitor_send(request);
	/* The answer comes once all is in the pipe, which may not be empty yet. */
	while (monitor >= 0 && poll(inputs, 2, saved ? 0 : PATIENCE_MS) > 0) {
		if (inputs[0].revents && !copy_chunk(file, size))
			return false;
		if (inputs[1].revents)
			monitor_read();
	}
	return saved && !refused && !ftruncate(file, *size);
}

bool monitor_save_core(int file)
{
	monitor_send("{\"execute\": \"stop\"}");
	return receive("dump-guest-memory",
		       "\"paging\": false, \"protocol\": \"file:", file,
		       &(off_t){ 0 });
}

bool monitor_save_memory(uint64_t start, uint64_t length, int file, off_t *size)
{
	char arguments[128];

	snprintf(arguments, sizeof(arguments),
		 "\"val\": %" PRIu64 ", \"size\": %" PRIu64
		 ", \"filename\": \"",
		 start, length);
	return receive("pmemsave", arguments, file, size);
}

char *monitor_ask(const char *command)
{
	struct matcher end = { .text = ": \"ask\"" };
	struct pollfd input = { monitor, POLLIN, 0 };
	char request[256], chunk[4096], *text;
	bool has_id = false, done = false;
	ssize_t got;
	size_t size;
	FILE *answer = open_memstream(&text, &size);

	if (!answer)
		return NULL;
	snprintf(request, sizeof(request),
		 "{\"execute\": \"human-monitor-command\", \"id\": \"ask\", "
		 "\"arguments\": {\"command-line\": \"%s\"}}",
		 command);
	monitor_send(request);
	while (!done && poll(&input, 1, PATIENCE_MS) > 0 &&
	       (got = read(monitor, chunk, sizeof(chunk))) > 0) {
		fwrite(chunk, 1, got, answer);
		for (ssize_t i = 0; i < got; i++) {
			has_id |= completes(&end, chunk[i]);
			done |= has_id && chunk[i] == '\n';
		}
	}
	fclose(answer);
	if (done)
		return text;
	free(text);
	return NULL;
}
