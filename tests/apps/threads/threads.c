// SPDX-License-Identifier: MIT
/* More threads than CPUs, which spin, sleep and allocate. */
#include <bootscope.h>
#include <boot/params.h>
#include <kernel/mm.h>
#include <kernel/sched.h>

#define opaque __attribute__((__noipa__))
#define OBJECTS 64

static unsigned int started, finished, corrupt;

static unsigned int nr_threads(void)
{
	return num_online_cpus() + 2;
}

static void churn_memory(unsigned int seed)
{
	u8 *objects[OBJECTS];
	size_t sizes[OBJECTS];

	for (size_t i = 0; i < OBJECTS; i++) {
		seed = seed * 1103515245 + 12345;
		sizes[i] = 1 + (seed >> 8) % (i % 4 ? 1100 : 20000);
		objects[i] = kmalloc(sizes[i], GFP_KERNEL);
		memset(objects[i], (int)i, sizes[i]);
	}
	schedule();
	for (size_t i = 0; i < OBJECTS; i++) {
		if (objects[i][0] != i || objects[i][sizes[i] - 1] != i)
			corrupt++;
		kfree(objects[i]);
	}
}

static opaque int w_nap(unsigned int ms)
{
	msleep(ms);
	return (int)ms;
}

static opaque int w_worker(void *number)
{
	/* With too few CPUs, only preemption lets all of them get past this. */
	__atomic_add_fetch(&started, 1, __ATOMIC_RELAXED);
	while (READ_ONCE(started) < nr_threads())
		barrier();
	for (unsigned int i = 0; i < 8; i++) {
		w_nap(1 + i % 3);
		churn_memory((uintptr_t)number + i);
	}
	return (int)(uintptr_t)number;
}

static notrace int thread_fn(void *number)
{
	w_worker(number);
	__atomic_add_fetch(&finished, 1, __ATOMIC_RELEASE);
	return 0;
}

/* Stacks are pooled, and the last one freed is the first taken. */
static notrace uintptr_t next_stacks(unsigned int count)
{
	void *stack = count ? alloc_stack() : NULL;
	uintptr_t sum = count ? (uintptr_t)stack + next_stacks(count - 1) : 0;

	if (stack)
		free_stack(stack);
	return sum;
}

static bool naps_everywhere;
flag_setup("nap_on_each_cpu", naps_everywhere);

/*
 * The workers may be done before a busy host has let some CPU take one, and an
 * idle CPU's timer waits a second. Only a CPU's own timer ends a sleep on it.
 */
static notrace void __init nap_on_each_cpu(void)
{
	struct task_struct *init = cpus->current;

	for (unsigned int id = num_online_cpus(); id--;) {
		WRITE_ONCE(init->cpu, &cpus[id]);
		schedule();
		msleep(1);
	}
}

static int __init threads_init(void)
{
	uintptr_t stacks = next_stacks(nr_threads());
	size_t before = free_memory();

	for (uintptr_t i = 0; i < nr_threads(); i++)
		kthread_run(thread_fn, (void *)i, "worker%lu",
			    (unsigned long)i);
	while (READ_ONCE(finished) < nr_threads())
		msleep(5);
	msleep(5);
	if (next_stacks(nr_threads()) != stacks)
		pr_info("warning: a stack did not come back\n");
	pr_info("%u threads, %u corrupt, %zu KiB kept, too much is %p\n",
		finished, corrupt, (before - free_memory()) / KiB,
		kmalloc(before + 1, GFP_KERNEL));
	if (naps_everywhere)
		nap_on_each_cpu();
	return 0;
}
device_initcall(threads_init);
