// SPDX-License-Identifier: MIT
/* What a firmware can do that a reader must be told of. SCENE names a function. */
#include "port.h"

static BS_NOTRACE void spin(int rounds)
{
	for (volatile int i = 0; i < rounds; i++)
		;
}

static KEEP void leaf(void)
{
	spin(100);
}

static KEEP void glance(void)
{
	spin(10000);
	bs_set_recording(0);
}

static KEEP BS_NOTRACE void window(void)
{
	glance();
	spin(1000000);
}

static KEEP BS_NOTRACE void levels(void)
{
	for (int i = 0; i < BS_MAX_STAGES + 3; i++)
		bs_stage("again");
}

static KEEP BS_NOTRACE void programs(void)
{
	for (char name[] = "a"; *name < 'i'; ++*name) {
		leaf();
		bs_dump();
		start_tracing(name, HZ);
	}
}

/* Each thread waits in here while the next runs. */
static KEEP void hand_over(const bs_u32 *ids)
{
	leaf();
	if (ids[1] != 1) {
		bs_thread_switch(ids[1]);
		hand_over(ids + 1);
		bs_thread_switch(ids[0]);
	}
	leaf();
}

static KEEP BS_NOTRACE void threads(void)
{
	static const bs_u32 ids[] = { 1, 0, 32, 1000000, 0xffffffff, 1 };

	bs_thread_name(0, "zero", 0, 0);
	hand_over(ids);
	bs_thread_end(0);
	bs_thread_name(0, "reused", 0, 0);
	bs_thread_switch(0);
	leaf();
	bs_thread_idle();
	leaf();
	bs_thread_switch(1);
}

BS_NOTRACE int main(void)
{
	start_tracing("limits", HZ);
	SCENE();
	bs_dump();
	return 0;
}
