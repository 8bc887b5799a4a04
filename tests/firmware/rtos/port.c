// SPDX-License-Identifier: MIT
/* The whole port. */
#include "rtos.h"

static bs_u64 buffer[512 * 1024 / sizeof(bs_u64)];

void *const bs_port_buffer = buffer;

void bs_port_write(const char *text, bs_size size)
{
	while (size--)
		board_putc(*text++);
}

unsigned int bs_port_cpu(void)
{
	return current()->cpu;
}

int start_tracing(void)
{
	return bs_trace(&(struct bs_setup){
		.size = sizeof(buffer),
		.hz = board_counter_hz(),
		.depth = 32,
		.cpus = NR_CPUS,
		.threads = NR_THREADS + 1,
	});
}

void on_create(const struct thread *thread)
{
	bs_thread_name(thread->id, thread->name, thread->stack,
		       sizeof(thread->stack));
}

void on_switch(const struct thread *next)
{
	if (next == &idle[next->cpu])
		bs_thread_idle();
	else
		bs_thread_switch(next->id);
}

void on_exit(const struct thread *thread)
{
	bs_thread_end(thread->id);
}
