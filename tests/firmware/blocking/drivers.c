// SPDX-License-Identifier: MIT
/* The boot waits for a thread, which waits for a lock. Another only runs alongside. */
#include "os.h"

struct scene scene;

static struct mutex bus = { "bus" }, clocks = { "clocks" };
static struct semaphore probed = { "probed" };

static opaque void train_link(void)
{
	sleep_us(scene.training_us);
	if (scene.deadlocks)
		lock(&clocks);
}

static opaque void holder(void)
{
	lock(&bus);
	train_link();
	unlock(&bus);
}

static opaque void probe_disk(void)
{
	lock(&clocks);
	lock(&bus);
	unlock(&bus);
	unlock(&clocks);
}

static opaque void prober(void)
{
	probe_disk();
	give(&probed);
}

static opaque void blinker(void)
{
	yield();
	sleep_us(scene.blinking_us);
	yield();
}

void bring_up(void)
{
	bus.owner = clocks.owner = NULL;
	bs_stage("devices");
	spawn(0xffffffff, "blinker", blinker);
	spawn(0, "holder", holder);
	spawn(7, "prober", prober);
	take(&probed);
	bs_stage(NULL);
}

static opaque void heir(void)
{
	static struct semaphore never = { "never" };

	lock(&bus);
	take(&never);
}

/* It ends up waiting for the prober, which at first waited for it. That is no cycle. */
void pass_a_lock_on(void)
{
	lock(&bus);
	spawn(5, "heir", heir);
	spawn(7, "prober", prober);
	yield();
	unlock(&bus);
	lock(&clocks);
}
