// SPDX-License-Identifier: MIT
/* An initcall waits for a thread, which waits for a lock; a third thread runs alongside. */
#include <bootscope.h>

static unsigned int holder_us = 3000, bystander_us = 2000;
static bool deadlock;
module_param(holder_us, uint, 0);
module_param(bystander_us, uint, 0);
module_param(deadlock, bool, 0);

static DEFINE_MUTEX(bus_lock);
static DEFINE_MUTEX(clock_lock);
static DECLARE_COMPLETION(bus_taken);
static DECLARE_COMPLETION(probed);

static void train_link(void)
{
	usleep_range(holder_us, holder_us);
}

static int holder(void *unused)
{
	mutex_lock(&bus_lock);
	complete(&bus_taken);
	train_link();
	if (deadlock)
		mutex_lock(&clock_lock);
	mutex_unlock(&bus_lock);
	return 0;
}

static int prober(void *unused)
{
	mutex_lock(&clock_lock);
	wait_for_completion(&bus_taken);
	mutex_lock(&bus_lock);
	mutex_unlock(&bus_lock);
	mutex_unlock(&clock_lock);
	complete(&probed);
	return 0;
}

static int bystander(void *unused)
{
	usleep_range(bystander_us, bystander_us);
	return 0;
}

static int waiting_init(void)
{
	kthread_run(bystander, NULL, "bystander");
	kthread_run(prober, NULL, "prober");
	kthread_run(holder, NULL, "holder");
	wait_for_completion(&probed);
	return 0;
}
device_initcall(waiting_init);
