// SPDX-License-Identifier: MIT
/*
 * Linked into U-Boot with our tracer (-DOURS), with its own (-DTHEIRS) or with
 * none, and built with that tracer's flags. It prints the counter at two points
 * of the boot, and then times a loop over a traced leaf and over a bare one.
 */
#include <trace/core/state.h>

#define CALLS 20000
#define opaque __attribute__((__noipa__))
#define untraced __attribute__((__no_instrument_function__))

int printf(const char *format, ...);
void trace_print_stats(void);
void __real_mem_malloc_init(unsigned long start, unsigned long size);

static volatile long sink;
static u64 relocated;
static bool reported;

static opaque untraced long bare_leaf(long x)
{
	sink = x;
	return x + 1;
}

static opaque long probe_leaf(long x)
{
	sink = x;
	return x + 1;
}

static opaque untraced u64 time_loop(long (*leaf)(long))
{
	u64 start = bs_counter();

	for (long i = 0; i < CALLS; i++)
		leaf(i);
	return bs_counter() - start;
}

static untraced u64 ring_bytes(void)
{
#ifdef OURS
	const struct bs_cpu *cpu = &bs_state.first_cpu;

	return (u64)cpu->ring.next_seq * BS_PAGE_SIZE -
	       ((char *)(cpu->ring.open + 1) - (char *)cpu->head);
#else
	return 0;
#endif
}

static untraced void show_their_counts(void)
{
#ifdef THEIRS
	trace_print_stats();
#endif
}

#if defined(THEIRS) && defined(__aarch64__)
/* CONFIG_TRACE asks for a timer driver, and this machine needs none. */
untraced int dm_timer_init(void)
{
	return 0;
}
#endif

/* Early in board_init_r(), just after U-Boot's own tracer has started. */
untraced void __wrap_mem_malloc_init(unsigned long start, unsigned long size)
{
	relocated = bs_counter();
	__real_mem_malloc_init(start, size);
}

/* booti calls this just before it hands over, and with CONFIG_TRACE does so twice. */
untraced void board_quiesce_devices(void)
{
	u64 now = bs_counter(), bytes = ring_bytes(), bare, traced;

	if (reported)
		return;
	reported = true;
	printf("PROBE boot relocated=%llu end=%llu bytes=%llu\n", relocated,
	       now, bytes);
	show_their_counts();
	show_their_counts();
	bare = time_loop(bare_leaf);
	bytes = ring_bytes();
	traced = time_loop(probe_leaf);
	bytes = ring_bytes() - bytes;
	show_their_counts();
	printf("PROBE leaf calls=%d ticks=%lld bytes=%llu\n", CALLS,
	       traced - bare, bytes);
}
