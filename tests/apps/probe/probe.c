// SPDX-License-Identifier: MIT
/*
 * What tracing adds to a call of a leaf: the same loop over a traced leaf and a
 * bare one. Under ICOUNT=1 a nanosecond is an instruction.
 */
#include <bootscope.h>
#include <bootscope/trace.h>
#include <trace/arch.h>

#define CALLS 20000
#define opaque __attribute__((__noipa__))

static volatile long sink;
static unsigned int rounds = 1, finished;

static opaque notrace long bare_leaf(long x)
{
	sink = x;
	return x + 1;
}

static opaque long probe_leaf(long x)
{
	sink = x;
	return x + 1;
}

static opaque notrace long printk_leaf(long x)
{
	sink = x;
	trace_printk("value %ld of %d\n", x, CALLS);
	return x + 1;
}

static opaque notrace long debug_leaf(long x)
{
	sink = x;
	pr_debug("value %ld\n", x);
	return x + 1;
}

static notrace u64 ring_bytes(void)
{
	const struct bs_cpu *cpu = bs_this_cpu();
	u64 bytes = (u64)cpu->ring.next_seq * BS_PAGE_SIZE;

	if (cpu->ring.open)
		bytes -= (char *)(cpu->ring.open + 1) - (char *)cpu->head;
	return bytes;
}

struct cost {
	u64 ns, bytes;
};

static opaque notrace struct cost loop_cost(long (*leaf)(long))
{
	struct cost best = { ~0ULL, 0 };

	for (unsigned int round = 0; round < rounds; round++) {
		unsigned long flags = bs_irq_save();
		u64 bytes = ring_bytes(), start = ktime_get_ns();

		for (long i = 0; i < CALLS; i++)
			leaf(i);
		best.ns = min(best.ns, ktime_get_ns() - start);
		best.bytes = ring_bytes() - bytes;
		bs_irq_restore(flags);
	}
	return best;
}

static notrace void report(const char *name, long (*leaf)(long))
{
	struct cost bare = loop_cost(bare_leaf), cost = loop_cost(leaf);

	pr_info("PROBE %s calls=%d ns=%lld bytes=%llu\n", name, CALLS,
		(s64)(cost.ns - bare.ns), cost.bytes);
}

static notrace int probe_thread(void *unused)
{
	report("call", probe_leaf);
	__atomic_add_fetch(&finished, 1, __ATOMIC_RELEASE);
	return 0;
}

static opaque long probe_middle(long x)
{
	for (long i = 0; i < 10; i++)
		x = probe_leaf(x);
	return x;
}

/* It does little but make traced calls, of which a third have large results. */
static opaque void probe_parent(void)
{
	for (long i = 0; i < 300; i++)
		probe_middle(i % 3 ? i : i << (8 * sizeof(i) - 24));
}

static int __init set_wall_clock(char *value)
{
	rounds = 25;
	return 1;
}
__setup("probe_wall_clock", set_wall_clock);

static notrace int __init probe_init(void)
{
	unsigned long flags;
	u64 start;

	for (unsigned int cpu = 1; cpu < num_online_cpus(); cpu++)
		kthread_run(probe_thread, NULL, "probe");
	probe_thread(NULL);
	while (READ_ONCE(finished) < num_online_cpus())
		msleep(1);
	report("trace_printk", printk_leaf);
	report("pr_debug_off", debug_leaf);

	bs_clear();
	local_irq_save(flags);
	start = ktime_get_ns();
	probe_parent();
	pr_info("PARENT ns=%llu\n", ktime_get_ns() - start);
	local_irq_restore(flags);
	return 0;
}
late_initcall(probe_init);
