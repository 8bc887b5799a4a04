// SPDX-License-Identifier: MIT
/* The scenes for patched sites. */
#include "firmware.h"

static bs_u64 cpu[BS_CPU_SIZE / sizeof(bs_u64)];
static bs_u64 thread[BS_THREAD_SIZE / sizeof(bs_u64)];
static bs_u64 ring[128 * 1024 / sizeof(bs_u64)];
static struct bs_error error;

static void check(int result)
{
	if (result)
		say(error.text);
}

static void begin(const char *heading)
{
	say(heading);
	bs_clear();
}

int main(void)
{
	bs_init();
	bs_init_thread((void *)thread, 1, "trial", bss_end,
		       stack_end - bss_end);
	bs_add_cpu((void *)cpu, (void *)thread);
	bs_use_cpu((void *)cpu);
	bs_set_buffer((void *)cpu, ring, sizeof(ring));
	bs_set_frequency(board_counter_hz());
	bs_set_names("trial", NULL);
	check(bs_set_tracer("function_graph", &error));
	bs_start();

	begin("@graph\n");
	conventions();
	bs_dump_packed(&bs_console, NULL);

	begin("@longjmp\n");
	jumps();
	bs_dump_packed(&bs_console, NULL);

	begin("@messages\n");
	check(bs_debug_query("format printed +pf; format traced +T", NULL,
			     &error));
	check(bs_write_events("flash:erase", false, &error));
	messages();
	bs_dump_packed(&bs_console, NULL);

	begin("@cost\n");
	call_often(bare_leaf);
	call_often(leaf);
	bs_dump_packed(&bs_console, NULL);

	begin("@filter\n");
	check(bs_write_set(BS_SET_FILTER, "*_frame", false, &error));
	bs_set_stack_tracer(true);
	large_frame();
	bs_dump_text(&bs_console);
	say("@stack\n");
	bs_show_deepest_stack(&bs_console);
	say("@end\n");
	return 0;
}
