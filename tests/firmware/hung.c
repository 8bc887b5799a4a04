// SPDX-License-Identifier: MIT
/* It dumps, and then hangs for its memory to be saved. */
#include "wide.h"

static bs_u64 buffer[64 * 1024 / sizeof(bs_u64)];
void *const bs_port_buffer = buffer;

int main(void)
{
	bs_trace(&(struct bs_setup){ .size = sizeof(buffer),
				     .hz = board_counter_hz() });
	bs_set_option(BS_OPT_ARGS, true);
	say("@dump\n");
	bs_stage("early");
	pass_wide_values();
	bs_dump();
	bs_stage("late");
	hang();
}
