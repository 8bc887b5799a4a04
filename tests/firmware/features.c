// SPDX-License-Identifier: MIT
/* The same scenes for each way in. Only the compiler's flags and the link differ. */
#include "firmware.h"

#define BUFFER_SIZE (256 * 1024UL)
#define RING_WORDS (48 * 1024 / 4)

static bs_u64 buffer[BUFFER_SIZE / sizeof(bs_u64)];
void *const bs_port_buffer = buffer;

static _Alignas(8) unsigned int ring[RING_WORDS];
static struct bs_error error;

#ifndef OWN_CLOCK
#define HZ board_counter_hz()
#else
#define HZ 1000000

/* Each reading is a tick. */
bs_u64 bs_port_clock(void)
{
	static bs_u64 ticks;

	return ++ticks;
}
#endif

static void check(int result)
{
	if (!result)
		return;
	say(error.text);
	say("\n");
}

static int trace(struct bs_setup setup)
{
	static struct bs_function functions[] = {
		BS_FUNCTION(top),   BS_FUNCTION(outer), BS_FUNCTION(inner),
		BS_FUNCTION(other), BS_FUNCTION(leaf),
	};
	int result;

	setup.size = setup.size ?: BUFFER_SIZE;
	setup.hz = HZ;
	result = bs_trace(&setup);
	bs_name_functions(functions, sizeof(functions) / sizeof(*functions));
	return result;
}

static void begin(const char *heading, enum bs_tracer tracer)
{
	say(heading);
	trace((struct bs_setup){ .tracer = tracer });
}

static void with_set(const char *heading, enum bs_set set, const char *list)
{
	begin(heading, BS_TRACE_GRAPH);
	check(bs_write_set(set, list, false, &error));
	show("result", top());
	bs_dump();
}

static void filters(void)
{
	with_set("@filter\n", BS_SET_FILTER, "o*er leaf");
	with_set("@notrace\n", BS_SET_NOTRACE, "outer,leaf");
	with_set("@graph filter\n", BS_SET_GRAPH_FILTER, "outer");
	with_set("@graph notrace\n", BS_SET_GRAPH_NOTRACE, "outer");
	with_set("@traceoff\n", BS_SET_FILTER,
		 "other:traceoff:1 inner:traceon");
	with_set("@stacktrace\n", BS_SET_FILTER, "inner:stacktrace");
	with_set("@no such function\n", BS_SET_FILTER, "absent");
}

static void settings(void)
{
	begin("@arguments\n", BS_TRACE_GRAPH);
	bs_set_option(BS_OPT_ARGS, true);
	show("result", take_arguments());
	bs_dump();

	begin("@threshold\n", BS_TRACE_GRAPH);
	bs_set_threshold(50000);
	slow_and_quick();
	bs_dump();

	begin("@depth\n", BS_TRACE_GRAPH);
	bs_set_max_depth(2);
	top();
	bs_dump();

	begin("@stack\n", BS_TRACE_NOTHING);
	bs_set_stack_tracer(true);
	large_frame();
	bs_dump();

	say("@small\n");
	show("too deep", trace((struct bs_setup){ .depth = BS_MAX_DEPTH + 1 }));
	show("no room",
	     trace((struct bs_setup){ .size = 12288, .depth = 200 }));
	show("started", trace((struct bs_setup){ .size = 12288, .depth = 16 }));
	flood(1000);
	recurse(19);
	bs_dump();
}

static void interrupt(void (*handler)(void))
{
	bs_set_in_irq(true);
	handler();
	bs_set_in_irq(false);
}

static void urgent(void)
{
	leaf(1);
}

static void slow_handler(void)
{
	interrupt(urgent);
	leaf(2);
}

static void start_small(void)
{
	show("started", trace((struct bs_setup){
				.size = 20480, .depth = 2, .threads = 30 }));
}

static void threads(void)
{
	say("@threads\n");
	start_small();
	show("restarted", run_threads(30, start_small));
	show("ended", run_threads(30, NULL));
	trace((struct bs_setup){ .threads = 2 });
	show("shared", share_a_stack());
}

static void stacks(void)
{
	begin("@nested interrupts\n", BS_TRACE_GRAPH);
	interrupt(slow_handler);
	leaf(3);
	bs_dump();

#ifdef __aarch64__
	begin("@local stack\n", BS_TRACE_GRAPH);
	show("sum", own_a_stack());
#endif

	/* There is room to park 512 calls, and each of these has two open. */
	begin("@some coroutines\n", BS_TRACE_GRAPH);
	show("sum", run_coroutines(100, 3));
	bs_dump();
	begin("@many coroutines\n", BS_TRACE_GRAPH);
	show("sum", run_coroutines(300, 3));
	bs_dump();
}

static unsigned long mask_nothing(void)
{
	return 0;
}

static void unmask_nothing(unsigned long flags)
{
}

static void time_calls(void)
{
	bs_stage("bare");
	call_often(bare_leaf);
	bs_stage("traced");
	call_often(leaf);
	bs_dump();
}

static void show_ticks(const char *name)
{
	bs_u64 start = bs_port_clock();

	call_often(leaf);
	show(name, bs_port_clock() - start);
}

/* -pg records a second result register, whatever was left in it. */
static opaque bs_u64 clear_result_registers(void)
{
	return 0;
}

static void show_ring(struct bs_cpu *cpu)
{
	bs_u64 start;

	bs_mute(true);
	for (int i = 0; i < RING_WORDS; i++)
		ring[i] = 0;
	bs_set_buffer(cpu, ring, sizeof(ring));
	bs_mute(false);
	start = bs_port_clock();
	show("sum", return_all_kinds(bs_option(BS_OPT_ARGS) ? 16 : 150));
	show("ticks", bs_port_clock() - start);
	clear_result_registers();
	slow_and_quick();
	bs_clear(); /* which closes the last page */
	for (int i = 0; i < RING_WORDS && (i % 1024 || ring[i + 4]); i += 2)
		show("words", (bs_u64)ring[i + 1] << 32 | ring[i]);
}

static void set_nothing(void)
{
}

static void set_arguments(void)
{
	bs_set_option(BS_OPT_ARGS, true);
}

static void set_threshold(void)
{
	bs_set_threshold(50000);
}

/* With a way to mask, every call goes to C. */
static void compare_records(const char *heading, enum bs_tracer tracer,
			    void (*set)(void))
{
	begin(heading, tracer);
	set();
	show_ring(bs_nth_cpu(0));
	trace((struct bs_setup){ .tracer = tracer });
	bs_mask_with(mask_nothing, unmask_nothing);
	set();
	show_ring(bs_nth_cpu(0));
#ifdef WAY_PATCHED
	static bs_u64 cpu[BS_CPU_SIZE / sizeof(bs_u64)];
	static bs_u64 thread[BS_THREAD_SIZE / sizeof(bs_u64)];

	bs_set_tracer("nop", &error);
	for (size_t i = 0; i < sizeof(cpu) / sizeof(*cpu); i++)
		((volatile bs_u64 *)cpu)[i] = 0;
	bs_init();
	bs_init_thread((void *)thread, 1, "firmware", bss_end,
		       stack_end - bss_end);
	bs_add_cpu((void *)cpu, (void *)thread);
	bs_use_cpu((void *)cpu);
	check(bs_set_tracer(tracer ? "function" : "function_graph", &error));
	bs_set_frequency(HZ);
	set();
	bs_start();
	show_ring((void *)cpu);
	bs_set_tracer("nop", &error);
#endif
}

/* Were the first range patched again, its message would show. */
static void forget_twice(void)
{
	begin("@forgotten\n", BS_TRACE_NOTHING);
	bs_forget_code(early_debug, (const char *)early_debug + 16);
	bs_forget_code(take_arguments, (const char *)take_arguments + 16);
	check(bs_debug_query("func *_debug +p", NULL, &error));
	early_debug();
	late_debug();
}

int main(void)
{
	claim_registers();
	filters();
	settings();
	begin("@cost\n", BS_TRACE_GRAPH);
	time_calls();
	begin("@cost of function\n", BS_TRACE_FUNCTION);
	time_calls();
	begin("@cost of nothing\n", BS_TRACE_NOTHING);
	time_calls();
	begin("@nothing\n", BS_TRACE_NOTHING);
	show_ticks("at once");
	bs_stage("a record");
	show_ticks("after a record");
	begin("@cost of a threshold\n", BS_TRACE_GRAPH);
	set_threshold();
	time_calls();
	begin("@cost of arguments\n", BS_TRACE_GRAPH);
	set_arguments();
	time_calls();
	begin("@cost in C\n", BS_TRACE_GRAPH);
	bs_mask_with(mask_nothing, unmask_nothing);
	time_calls();

	begin("@many longjmps\n", BS_TRACE_GRAPH);
	show("sum", abandon_often(600));
	bs_dump();
	say("@registers\n");
	check_registers();

	compare_records("@graph records\n", BS_TRACE_GRAPH, set_nothing);
	compare_records("@arguments records\n", BS_TRACE_GRAPH, set_arguments);
	compare_records("@threshold records\n", BS_TRACE_GRAPH, set_threshold);
	compare_records("@function records\n", BS_TRACE_FUNCTION, set_nothing);
	threads();
	/* The last scenes leave the table of parked calls full. */
	stacks();
	forget_twice();
#ifdef LENDS
	begin("@lent\n", BS_TRACE_GRAPH);
	bs_use_cpu(bs_nth_cpu(0));
	show("result", top());
	bs_dump();
#endif
	say("@end\n");
	return 0;
}
