// SPDX-License-Identifier: MIT
/* Four threads on two CPUs, several times over. */
#include "rtos.h"

static bool second_is_up;

static void run_scene(const char *heading)
{
	static const unsigned int ids[] = { 0, 7, 1000000, 0xffffffff };
	static const char *const names[] = { "north", "east", "south", "west" };
	struct bs_error error;

	say(heading);
	bs_clear();
	if (bs_write_set(BS_SET_FILTER, "sensor_*", false, &error))
		say(error.text);
	for (int i = 0; i < NR_THREADS; i++) {
		struct thread *thread = &threads[i];

		thread->self = thread;
		thread->id = ids[i];
		thread->name = names[i];
		thread->result = 0;
		thread->resume[1] = NULL;
		if (tells_tracer)
			on_create(thread);
	}
	for (int i = 0; i < NR_THREADS; i++)
		__atomic_store_n(&threads[i].turn, 1 + i, __ATOMIC_RELEASE);
	schedule();
	for (int i = 0; i < NR_THREADS; i++)
		show(names[i], threads[i].result);
	bs_dump();
}

static void second_cpu(void)
{
	__atomic_store_n(&second_is_up, true, __ATOMIC_RELEASE);
	for (;;)
		schedule();
}

static void first_cpu(void)
{
	start_second_cpu();
	while (!__atomic_load_n(&second_is_up, __ATOMIC_ACQUIRE))
		;
	show("started", start_tracing());
	name_sensor_functions();
	bs_set_option(BS_OPT_PROC, true);
	tells_tracer = true;
	run_scene("@threads\n");

	bs_set_option(BS_OPT_ARGS, true);
	bs_set_stack_tracer(true);
	run_scene("@arguments\n");
	bs_set_option(BS_OPT_ARGS, false);
	bs_set_stack_tracer(false);

	bs_trace(&(struct bs_setup){
		.size = 256 * 1024UL, .depth = 8, .cpus = NR_CPUS });
	name_sensor_functions();
	run_scene("@no room for threads\n");

	tells_tracer = false;
	run_scene("@without notice\n");
	say("@end\n");
	board_power_off();
}

/* In place of the example's: the second CPU must not set .data up again. */
_Noreturn void start(void)
{
	extern char data_in_rom[], data_end[];
	/* RAM is all zeros under QEMU. */
	unsigned int cpu = idle[0].self != NULL;

	for (size_t i = 0; !cpu && i < (size_t)(data_end - data_start); i++)
		((volatile char *)data_start)[i] = data_in_rom[i];
	idle[cpu].self = &idle[cpu];
	idle[cpu].cpu = cpu;
	set_current(&idle[cpu]);
	run_on(idle[cpu].stack + sizeof(idle->stack),
	       cpu ? second_cpu : first_cpu);
}
