// SPDX-License-Identifier: MIT
/* What a port may leave out. */
#include <trace/core/state.h>

#define optional __attribute__((__weak__))

struct bs_globals bs_default_state;
optional void *const bs_port_buffer = &bs_default_state;

optional void bs_port_stop_others(void)
{
}

optional void bs_port_resume_others(void)
{
}
