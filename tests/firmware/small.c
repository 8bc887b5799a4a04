// SPDX-License-Identifier: MIT
/* A boot ROM's share of the tracer: 4 KiB, with a guard on either side. */
#include "firmware.h"

#define GUARD 0x5afe5afe5afe5afeULL
#define CALLS 20000

static struct {
	bs_u64 before, buffer[4096 / sizeof(bs_u64)], after;
} ram = { .before = GUARD, .after = GUARD };

void *const bs_port_buffer = ram.buffer;

static void (*while_writing)(void);

void bs_port_write(const char *text, bs_size size)
{
	if (while_writing)
		while_writing();
	while (size--) {
		/* QEMU's UART is always ready, and a real one has to be waited for. */
		for (volatile int polls = 3; polls; polls--)
			;
		board_putc(*text++);
	}
}

#define BEGIN(heading, ...)                                                  \
	do {                                                                 \
		say(heading);                                                \
		if (bs_trace(&(struct bs_setup){ .size = sizeof(ram.buffer), \
						 .hz = board_counter_hz(),   \
						 .depth = 16,                \
						 __VA_ARGS__ }))             \
			say("no room\n");                                    \
	} while (0)

static void work(void)
{
	bs_stage("flood");
	flood(CALLS);
	bs_stage("tree");
	branch_out(12);
	slow_and_quick();
	bs_dump_raw();
}

static void call_traced_code(void)
{
	leaf(-7);
}

static void take_an_interrupt(void)
{
	while_writing = NULL;
	bs_set_in_irq(true);
	leaf(-7);
	bs_set_in_irq(false);
}

static void be_preempted(void)
{
	while_writing = NULL;
	bs_thread_switch(2);
	show("other thread", top());
	bs_thread_switch(1);
}

static void stream_with(const char *heading, void (*upset)(void))
{
	BEGIN(heading, .stream = true);
	while_writing = upset;
	show("result", flood(200));
	bs_printk("%s is %d", "the end", 7);
	bs_dump();
	while_writing = NULL;
}

static void stop_and_dawdle(void)
{
	bs_set_recording(false);
	slow_and_quick();
}

static void start_again(void)
{
	static int starts;

	show(starts ? "second" : "first",
	     bs_trace(&(struct bs_setup){ .size = sizeof(ram.buffer),
					  .depth = 16 }));
	if (!starts++)
		call_at_depth(8, start_again);
}

int main(void)
{
	BEGIN("@ring\n");
	work();
	BEGIN("@stream\n", .stream = true);
	work();
	BEGIN("@profile\n", .tracer = BS_TRACE_PROFILE);
	work();

	BEGIN("@open profile\n", .tracer = BS_TRACE_PROFILE);
	call_at_depth(2, bs_dump_raw);
	BEGIN("@stopped profile\n", .tracer = BS_TRACE_PROFILE);
	call_at_depth(0, stop_and_dawdle);
	bs_dump_raw();
	BEGIN("@deep profile\n", .tracer = BS_TRACE_PROFILE);
	recurse(19);
	bs_dump();
	BEGIN("@full profile\n", .tracer = BS_TRACE_PROFILE);
	call_many_functions();
	bs_dump_raw();

	stream_with("@traced port\n", call_traced_code);
	stream_with("@interrupted\n", take_an_interrupt);
	stream_with("@preempted\n", be_preempted);

	BEGIN("@failure\n");
	fail_deep(2);
	bs_dump_raw();
	BEGIN("@restarts\n");
	show("result", call_at_depth(8, start_again));
	say("@guards\n");
	show("broken", (ram.before != GUARD) + (ram.after != GUARD));
	say("@end\n");
	return 0;
}
