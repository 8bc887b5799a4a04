// SPDX-License-Identifier: MIT
/* Sets riscv's counter while it is traced. The test defines what is in capitals. */
#include "port.h"

#define COUNTER (*(volatile bs_u64 *)0x200bff8)
#define TICKS_IN_1_MS 10000

static KEEP void wait(void)
{
	for (bs_u32 start = COUNTER; (bs_u32)COUNTER - start < TICKS_IN_1_MS;)
		;
}

static KEEP void set_timer(void)
{
	COUNTER += STEP;
}

static KEEP int bring_up(void)
{
	wait();
	set_timer();
	wait();
	for (int i = 0; i < STAGES; i++)
		bs_stage("more");
	wait();
	return RESULT;
}

BS_NOTRACE int main(void)
{
	COUNTER = START;
	start_tracing("clocks", HZ);
	if (STAGES)
		bs_stage("first");
	bring_up();
	bs_dump();
	return 0;
}
