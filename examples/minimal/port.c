// SPDX-License-Identifier: MIT
/* The whole port: a buffer, a way to write bytes, and a call to begin. */
#include <bootscope/trace.h>

#include "board.h"
#include "port.h"

static bs_u64 buffer[64 * 1024 / sizeof(bs_u64)];

void *const bs_port_buffer = buffer;

void bs_port_write(const char *text, bs_size size)
{
	while (size--)
		board_putc(*text++);
}

int start_tracing(void)
{
	return bs_trace(&(struct bs_setup){
		.size = sizeof(buffer),
		.hz = board_counter_hz(),
		.name = "minimal",
		.tracer = BS_TRACE_GRAPH,
	});
}
