// SPDX-License-Identifier: MIT
/* The dump for a port that has only a way to write bytes. */
#include <trace/core/state.h>

void bs_dump(void)
{
	if (!bs_is_running())
		return;
	/* After a failure, the stage that it happened in stays unfinished. */
	if (!*bs_state.failure.cause)
		bs_stage(NULL);
	bs_describe_again();
	bs_dump_packed(&bs_console, NULL);
}
