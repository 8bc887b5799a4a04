// SPDX-License-Identifier: MIT
/* Text for a port that has only a way to write bytes. */
#include <trace/core/state.h>

void bs_write_to_port(struct bs_out *out, const char *text, size_t size)
{
	bs_port_write(text, size);
}

struct bs_out bs_console = { .write = bs_write_to_port };

__attribute__((__weak__)) void bs_port_log(const char *text)
{
	bs_port_write(text, bs_span(text).size);
}
