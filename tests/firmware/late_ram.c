// SPDX-License-Identifier: MIT
/* A Linux process whose buffer faults at any touch, except while it says that it is ready. */
#include "firmware.h"

#define SIZE 65536
enum { NO_ACCESS, READ_WRITE = 3 };

static _Alignas(SIZE) long buffer[SIZE / sizeof(long)];
static bool ready;

void *const bs_port_buffer = buffer;

bool bs_port_ready(void)
{
	return ready;
}

static void set_ready(bool on)
{
	protect(buffer, SIZE, on ? READ_WRITE : NO_ACCESS);
	ready = on;
}

static void work(const char *name)
{
	bs_set_in_irq(true);
	bs_stage(name);
	bs_printk("%s", name);
	bs_set_in_irq(false);
	show(name, top());
}

int main(void)
{
	allow_patching();
	say("@late\n");
	set_ready(false);
	work("before");
	bs_dump();

	set_ready(true);
	bs_trace(&(struct bs_setup){ .size = SIZE, .hz = board_counter_hz() });
	work("first");
	set_ready(false);
	work("asleep");
	set_ready(true);
	work("second");
	bs_dump();
	say("@end\n");
	board_power_off();
}
