// SPDX-License-Identifier: MIT
/* For a port without bs_port_buffer. No other links this file, or its RAM. */
#include <trace/core/state.h>

static struct bs_full_state own_state;

__attribute__((__weak__)) void *const bs_port_buffer = &own_state;

bool bs_has_port_buffer(void)
{
	return READ_ONCE(bs_port_buffer) != &own_state;
}
