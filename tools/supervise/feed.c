// SPDX-License-Identifier: MIT
/* Standard input for a guest, when that is not a terminal. */
#include <tools/supervise/supervise.h>

#define CTRL_C 3
#define CTRL_D 4

static int prompts_seen = -1;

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
int start_feeder(void)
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
	prompts_seen = prompts[1];
	return input[0];
}

void watch_for_prompt(char c)
{
	static struct matcher prompt = { .text = "bootscope# " };

	if (completes(&prompt, c) && prompts_seen >= 0)
		dprintf(prompts_seen, ".");
}
