// SPDX-License-Identifier: MIT
/* The scenes for 64-bit values and times. To the reader, a tick is a nanosecond. */
#include "wide.h"

#define HZ 1000000000
#define LEAD 60 /* calls before the counter's low word wraps, and after */

static bs_u64 buffer[64 * 1024 / sizeof(bs_u64)];
void *const bs_port_buffer = buffer;

static void begin(const char *kind, const char *scene)
{
	say(kind);
	say(scene);
	bs_clear();
}

static void values(const char *kind, const char *scene)
{
	begin(kind, scene);
	/* The second time, -pg knows each prologue. */
	pass_wide_values();
	pass_wide_values();
	bs_dump();
}

static void call_across_a_wrap(void)
{
	bs_u64 start, call, wrap;

	tick();
	start = bs_port_clock();
	tick();
	call = bs_port_clock() - start;
	bs_clear();
	wrap = (bs_port_clock() + LEAD * call + WRAP) & -WRAP;
	wait_until(wrap - LEAD * call);
	while (bs_port_clock() < wrap + LEAD * call)
		tick();
	show("wrap", wrap);
	show("call", call);
}

static void time_a_sleep(void)
{
	bs_u64 start;

	/* So that the next call takes the shortcuts. */
	sleep_for(0);
	start = bs_port_clock();
	sleep_for(WRAP);
	show("ticks", bs_port_clock() - start);
	show("start", start);
}

static void scenes(const char *kind)
{
	values(kind, "results\n");
	bs_set_option(BS_OPT_ARGS, true);
	values(kind, "arguments\n");
	bs_set_option(BS_OPT_ARGS, false);

	begin(kind, "wrap\n");
	call_across_a_wrap();
	bs_dump();

	begin(kind, "gap\n");
	time_a_sleep();
	bs_dump();

	begin(kind, "threshold\n");
	bs_set_threshold(WRAP / 2);
	time_a_sleep();
	bs_dump();
}

#ifdef WAY_PATCHED
static void use_masked_trampolines(void)
{
	static bs_u64 cpu[BS_CPU_SIZE / sizeof(bs_u64)];
	static bs_u64 thread[BS_THREAD_SIZE / sizeof(bs_u64)];
	static bs_u64 ring[32 * 1024 / sizeof(bs_u64)];
	struct bs_error error;

	bs_set_tracer("nop", &error);
	bs_init();
	bs_init_thread((void *)thread, 1, "firmware", bss_end,
		       stack_end - bss_end);
	bs_add_cpu((void *)cpu, (void *)thread);
	bs_use_cpu((void *)cpu);
	bs_set_buffer((void *)cpu, ring, sizeof(ring));
	bs_set_frequency(HZ);
	bs_set_tracer("function_graph", &error);
	bs_start();
}
#endif

int main(void)
{
	bs_trace(&(struct bs_setup){ .size = sizeof(buffer), .hz = HZ });
	scenes("@portable ");
#ifdef WAY_PATCHED
	use_masked_trampolines();
	scenes("@masked ");
#endif
	say("@end\n");
	return 0;
}
