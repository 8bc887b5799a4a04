// SPDX-License-Identifier: MIT
/* Four threads on two CPUs, several times over. */
#include "rtos.h"

static bool second_is_up, meddles, stop_is_asked, second_has_stopped;
static const char *filter = "sensor_*";
static long yields;

#ifdef OWN_CLOCK
bs_u64 bs_port_clock(void)
{
	return 1 + (bs_u64)__atomic_load_n(&yields, __ATOMIC_ACQUIRE) *
			   (board_counter_hz() / 1000);
}
#endif

#ifdef STOPS_OTHERS
/* The other CPU is wherever it happens to be, and stops at its next turn. */
void bs_port_stop_others(void)
{
	__atomic_store_n(&stop_is_asked, true, __ATOMIC_SEQ_CST);
	while (!__atomic_load_n(&second_has_stopped, __ATOMIC_SEQ_CST))
		;
}

void bs_port_resume_others(void)
{
	__atomic_store_n(&stop_is_asked, false, __ATOMIC_SEQ_CST);
	while (__atomic_load_n(&second_has_stopped, __ATOMIC_SEQ_CST))
		;
}
#endif

void between_turns(void)
{
	if (!current()->cpu ||
	    !__atomic_load_n(&stop_is_asked, __ATOMIC_SEQ_CST))
		return;
	__atomic_store_n(&second_has_stopped, true, __ATOMIC_SEQ_CST);
	while (__atomic_load_n(&stop_is_asked, __ATOMIC_SEQ_CST))
		;
	bs_sync_core();
	__atomic_store_n(&second_has_stopped, false, __ATOMIC_SEQ_CST);
}

void on_yield(void)
{
	static bool paused;

	__atomic_add_fetch(&yields, 1, __ATOMIC_ACQ_REL);
	if (meddles && !current()->cpu)
		bs_pause_functions(paused = !paused);
}

static void run_scene(const char *heading)
{
	static const unsigned int ids[] = { 0, 7, 1000000, 0xffffffff };
	static const char *const names[] = { "north", "east", "south", "west" };
	struct bs_error error;

	say(heading);
	bs_clear();
	name_sensor_functions();
	if (bs_write_set(BS_SET_FILTER, filter, false, &error))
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
	bs_set_option(BS_OPT_PROC, true);
	tells_tracer = true;
	run_scene("@threads\n");

	bs_set_option(BS_OPT_ARGS, true);
	bs_set_stack_tracer(true);
	run_scene("@arguments\n");
	bs_set_option(BS_OPT_ARGS, false);
	bs_set_stack_tracer(false);

	meddles = true;
	run_scene("@meddling\n");
	meddles = false;

	start_tracing();
	bs_set_threshold(500000);
	filter = "sensor_* sensor_judge:stacktrace:5";
	run_scene("@slow\n");
	filter = "sensor_*";

	for (int profile = 0; profile < 2; profile++) {
		bs_trace(&(struct bs_setup){
			.size = 16384,
			.hz = board_counter_hz(),
			.depth = 8,
			.cpus = NR_CPUS,
			.threads = NR_THREADS + 1,
			.tracer = profile ? BS_TRACE_PROFILE : BS_TRACE_GRAPH,
			.stream = true });
		run_scene(profile ? "@profile\n" : "@stream\n");
	}

	bs_trace(&(struct bs_setup){
		.size = 256 * 1024UL, .depth = 8, .cpus = NR_CPUS });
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
