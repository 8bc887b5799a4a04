// SPDX-License-Identifier: MIT
/* Runs scene(), which each test builds in its own way: untraced, and then with each tracer. */
#include "../firmware.h"
#include "../relocations.h"

#define LINKED_AT 0x400000

unsigned long scene(void);

extern char text_start[];

static bs_u64 buffer[1 << 17];

void *const bs_port_buffer = buffer;

/* The filter for one more run, if a test has one. */
__attribute__((__weak__)) const char *filter(void)
{
	return NULL;
}

void *memcpy(void *to, const void *from, size_t size)
{
	while (size--)
		((volatile char *)to)[size] = ((const char *)from)[size];
	return to;
}

void *memset(void *to, int byte, size_t size)
{
	while (size--)
		((volatile char *)to)[size] = (char)byte;
	return to;
}

#ifdef __arm__
/* The unwinding tables of C++ name these. */
const char __aeabi_unwind_cpp_pr0[1], __aeabi_unwind_cpp_pr1[1];

/* clang's names for it, by the alignment. */
void __aeabi_memcpy4(void *to, const void *from, size_t size)
	__attribute__((__alias__("__aeabi_memcpy")));
void __aeabi_memcpy8(void *to, const void *from, size_t size)
	__attribute__((__alias__("__aeabi_memcpy")));

void __aeabi_memcpy(void *to, const void *from, size_t size)
{
	memcpy(to, from, size);
}
#endif

static opaque void relocate(unsigned long offset)
{
	relocate_by(offset);
}

static void begin(const char *mark, enum bs_tracer tracer)
{
	say(mark);
	bs_trace(&(struct bs_setup){ .size = sizeof(buffer),
				     .hz = board_counter_hz(),
				     .name = "built",
				     .tracer = tracer });
}

static void run(void)
{
	show("result", scene());
	bs_dump();
}

int main(void)
{
	struct bs_error error;

	relocate((unsigned long)LOCATE(text_start) - LINKED_AT);
	say("@untraced\n");
	show("moved by", (unsigned long)text_start - LINKED_AT);
	show("result", scene());
	begin("@graph\n", BS_TRACE_GRAPH);
	/* The second time, each prologue is known. */
	scene();
	bs_clear();
	run();
	begin("@function\n", BS_TRACE_FUNCTION);
	run();
	begin("@arguments\n", BS_TRACE_GRAPH);
	bs_set_option(BS_OPT_ARGS, true);
	run();
	begin("@filter\n", BS_TRACE_GRAPH);
	if (filter() && bs_write_set(BS_SET_FILTER, filter(), false, &error))
		say(error.text);
	run();
	begin("@threshold\n", BS_TRACE_GRAPH);
	bs_set_threshold(1000000000);
	scene();
	run();
	say("@end\n");
	board_power_off();
}
