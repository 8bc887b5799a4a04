// SPDX-License-Identifier: MIT
/* The dump for a port that has only a way to write bytes. */
#include <trace/dump/describe.h>

void bs_dump(void)
{
	if (bs_prepare_dump())
		bs_dump_packed(&bs_console, NULL);
}
