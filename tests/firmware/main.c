// SPDX-License-Identifier: MIT
/* The scenes for -pg. Each has a heading and a dump of its own. */
#include "firmware.h"

#define BUFFER_SIZE (256 * 1024)
#define PAINT ((long)0x0123456701234567)

#ifdef BUFFER
void *const bs_port_buffer = (void *)BUFFER;
#else
static bs_u64 buffer[BUFFER_SIZE / sizeof(bs_u64)];
void *const bs_port_buffer = buffer;
#endif

static struct bs_error error;

static int trace(enum bs_tracer tracer, bs_size size)
{
	return bs_trace(&(struct bs_setup){ size, board_counter_hz(), "trial",
					    NULL, tracer });
}

static void begin(const char *heading, enum bs_tracer tracer)
{
	say(heading);
	trace(tracer, BUFFER_SIZE);
}

static void before_tracing(void)
{
	say("@cold\n");
	for (int i = 0; i < BUFFER_SIZE; i++)
		((volatile char *)bs_port_buffer)[i] = (char)(i * 7 + 1);
	show("too small", trace(BS_TRACE_GRAPH, BS_MIN_PORT_BUFFER_SIZE - 1));
	bs_stage("early");
	messages();
	show("untraced", leaf(1));
	bs_dump();
}

static void calling_conventions(void)
{
	begin("@graph\n", BS_TRACE_GRAPH);
	conventions();
	bs_dump();

	begin("@function\n", BS_TRACE_FUNCTION);
	conventions();
	bs_dump();

	begin("@graph and stack\n", BS_TRACE_GRAPH);
	bs_set_stack_tracer(true);
	conventions();
	bs_dump();

	begin("@nothing\n", BS_TRACE_NOTHING);
	conventions();
	bs_dump();
}

static void restart(void)
{
	trace(BS_TRACE_GRAPH, BUFFER_SIZE);
}

static void unusual_returns(void)
{
	begin("@longjmp\n", BS_TRACE_GRAPH);
	jumps();
	bs_dump();

	begin("@coroutine\n", BS_TRACE_GRAPH);
	coroutine();
	bs_dump();

	begin("@restart\n", BS_TRACE_GRAPH);
	show("result", call_at_depth(2, restart));
	bs_dump();
}

static void limits(void)
{
	begin("@recursion\n", BS_TRACE_GRAPH);
	show("result", recurse(299));
	bs_dump();

	say("@flood\n");
	trace(BS_TRACE_GRAPH, BS_MIN_PORT_BUFFER_SIZE);
	flood(5000);
	bs_dump();

	begin("@threshold\n", BS_TRACE_GRAPH);
	bs_set_threshold(50000);
	slow_and_quick();
	bs_dump();

	begin("@depth\n", BS_TRACE_GRAPH);
	bs_set_max_depth(2);
	large_frame();
	bs_dump();

	begin("@stages\n", BS_TRACE_NOTHING);
	bs_stage("a name that is too long");
	for (char name[] = "A"; *name < 'A' + BS_MAX_STAGES + 3; ++*name)
		bs_stage(name);
	bs_dump();
}

static void stacks(void)
{
	const char *here = __builtin_frame_address(0);

	begin("@stack\n", BS_TRACE_NOTHING);
	bs_set_stack_tracer(true);
	large_frame();
	bs_dump();

	/* The callees of large_frame() are then on what counts as another stack. */
	begin("@other stack\n", BS_TRACE_GRAPH);
	bs_set_stack(here - 2000, 2000);
	leaf(10);
	show("result", large_frame());
	leaf(20);
	bs_dump();
}

static void words(void)
{
	begin("@messages\n", BS_TRACE_GRAPH);
	show("query",
	     bs_debug_query(
		     "format printed +pf; func messages format traced +T", NULL,
		     &error));
	show("events", bs_write_events("flash:erase", false, &error));
	show("bad query", bs_debug_query("func absent +p", NULL, &error));
	say(error.text);
	say("\n");
	bs_show_debug_sites(&bs_console);
	bs_stage("talk");
	messages();
	bs_dump();
	say("@text\n");
	bs_dump_text(&bs_console);

	begin("@failure\n", BS_TRACE_GRAPH);
	bs_stage("doomed");
	fail_deep(2);
	bs_dump();
}

static void time_calls(const char *heading, enum bs_tracer tracer)
{
	begin(heading, tracer);
	bs_stage("bare");
	call_often(bare_leaf);
	bs_stage("traced");
	call_often(leaf);
	bs_dump();
}

static opaque void dump_on_a_painted_stack(void)
{
	volatile long *here = __builtin_frame_address(0), *at;

	begin("@dump's stack\n", BS_TRACE_GRAPH);
	messages();
	for (at = here - 512 / sizeof(long); at > here - 2048; at--)
		*at = PAINT;
	bs_dump();
	while (*++at == PAINT)
		;
	show("bytes", (here - at) * sizeof(long));
}

static _Noreturn void scenes(void)
{
	calling_conventions();
	unusual_returns();
	limits();
	stacks();
	words();

	begin("@counts\n", BS_TRACE_GRAPH);
	branch_out(17);
	bs_dump();

	time_calls("@cost\n", BS_TRACE_GRAPH);
	time_calls("@cost of function\n", BS_TRACE_FUNCTION);
	time_calls("@cost of nothing\n", BS_TRACE_NOTHING);
	dump_on_a_painted_stack();

#if defined(__riscv) && MOVE_BY
	begin("@interrupts\n", BS_TRACE_GRAPH);
	work_under_interrupts();
	bs_dump();
#endif

	say("@registers\n");
	check_registers();
	say("@end\n");
	board_power_off();
}

#if MOVE_BY
/* As before start-up code has set .data and .bss up, or knows the counter's rate. */
static void without_data(void)
{
	volatile char *data = data_start, *saved = (char *)BUFFER + BUFFER_SIZE;
	size_t size = bss_end - data_start, changed = 0;

	say("@no data\n");
	for (size_t i = 0; i < size; i++) {
		saved[i] = data[i];
		data[i] = (char)PAINT;
	}
	bs_trace(&(struct bs_setup){ .size = BUFFER_SIZE });
	bs_stage("rom");
	flood(1000);
	for (size_t i = 0; i < size; i++) {
		changed += data[i] != (char)PAINT;
		data[i] = saved[i];
	}
	show("changed", changed);
	bs_set_frequency(board_counter_hz());
	bs_dump();
}

static struct bs_function named[] = { BS_FUNCTION(recurse) };

static void after_moving(void)
{
	recurse(1);
	show("after", (unsigned long)leaf);
	bs_stage("ram");
	leaf(2);
	messages();
	bs_dump();
	scenes();
}
#endif

int main(void)
{
#if MOVE_BY
	apply_relocations(0);
#endif
	claim_registers();
	before_tracing();
#if MOVE_BY
	without_data();
	begin("@relocation\n", BS_TRACE_GRAPH);
	show("before", (unsigned long)leaf);
	bs_stage("rom");
	leaf(1);
	messages();
	bs_name_functions(named, 1);
	bs_write_set(BS_SET_NOTRACE, "recurse", false, &error);
	move_away(after_moving);
#endif
	scenes();
}
