// SPDX-License-Identifier: MIT
/* Threads that check their own results, while a script changes the tracing. */
#include <kernel/fs/fs.h>

#define opaque __attribute__((__noipa__))
#define THREADS 6

static long rounds[THREADS];

static opaque u64 b_leaf(u64 x)
{
	pr_debug("leaf %llu\n", x);
	return x * 0x9e3779b97f4a7c15;
}

static opaque u64 b_tree(int depth, u64 x)
{
	return depth ? b_tree(depth - 1, x) + b_tree(depth - 1, x + 1) :
		       b_leaf(x);
}

static opaque long b_round(long number)
{
	for (u64 x = 0; x < 256; x++)
		if (b_tree(4, x) != (16 * x + 32) * 0x9e3779b97f4a7c15)
			panic("tracing changed a result");
	msleep(1);
	return number;
}

static opaque int b_busy(void *counter)
{
	for (volatile long *round = counter;; ++*round)
		b_round(*round);
}

static int __init stress_init(void)
{
	for (int i = 0; i < THREADS; i++)
		kthread_run(b_busy, &rounds[i], "busy%d", i);
	return 0;
}
late_initcall(stress_init);

static void show_rounds(const struct file *file, struct bs_out *out)
{
	for (int i = 0; i < THREADS; i++)
		bs_printf(out, "%ld\n", READ_ONCE(rounds[i]));
}
DEFINE_FILE(rounds, "/proc", .show = show_rounds);
