/* SPDX-License-Identifier: MIT */
/* The least of ports, on one of the example's boards. */
#include <bootscope/trace.h>

#include "board.h"

#define KEEP __attribute__((noinline, used))

static bs_u64 buffer[8192];
void *const bs_port_buffer = buffer;

BS_NOTRACE void bs_port_write(const char *text, bs_size size)
{
	while (size--)
		board_putc(*text++);
}

static BS_NOTRACE void start_tracing(const char *name, bs_u64 hz)
{
	bs_trace(&(struct bs_setup){ .size = sizeof(buffer),
				     .hz = hz,
				     .name = name,
				     .depth = 16,
				     .threads = 8 });
}
