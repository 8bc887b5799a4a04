// SPDX-License-Identifier: MIT
/* Calls that are about as short as a slow counter's tick, and shorter. */
#include "port.h"

static BS_NOTRACE void spin(int rounds)
{
	for (volatile int i = 0; i < rounds; i++)
		;
}

static KEEP void glance(void)
{
	spin(1);
}

static KEEP void callee(void)
{
	spin(9000);
}

static KEEP void caller(void)
{
	callee();
	spin(1);
}

BS_NOTRACE int main(void)
{
	start_tracing("clocks", board_counter_hz());
	bs_stage("brief");
	glance();
	bs_stage("long");
	spin(4000000);
	for (int i = 0; i < 10; i++, spin(9000))
		caller();
	bs_dump();
	return 0;
}
