// SPDX-License-Identifier: MIT
#include "os.h"

static bs_u64 buffer[64 * 1024 / sizeof(bs_u64)];
void *const bs_port_buffer = buffer;

static void play(const char *heading, void (*boot)(void),
		 unsigned int training_us, unsigned int blinking_us)
{
	scene.training_us = training_us;
	scene.blinking_us = blinking_us;
	say(heading);
	bs_trace(&(struct bs_setup){ .size = sizeof(buffer),
				     .hz = board_counter_hz(),
				     .depth = 16,
				     .threads = 5 });
	spawn(2, "boot", boot);
	run_all();
	bs_thread_switch(1);
	bs_dump();
}

int main(void)
{
	play("@whole\n", bring_up, 3000, 2000);
	play("@shorter on the path\n", bring_up, 2500, 2000);
	play("@shorter off it\n", bring_up, 3000, 1500);
	play("@passed on\n", pass_a_lock_on, 0, 0);
	scene.deadlocks = true;
	play("@deadlock\n", bring_up, 3000, 2000);
	say("@end\n");
	return 0;
}
