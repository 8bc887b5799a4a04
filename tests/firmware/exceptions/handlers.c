// SPDX-License-Identifier: MIT
/* What is traced. The CPU calls the handlers itself, with EXC_RETURN in lr. */
#include "exceptions.h"

volatile unsigned int ticks;
bool preempts;

opaque int leaf(int x)
{
	return x + 1;
}

/* GCC has it align sp first. */
opaque __attribute__((__interrupt__)) void on_high(void)
{
	leaf(20);
	bs_printk("high");
}

opaque void on_low(void)
{
	leaf(10);
	RAISE(PENDING, HIGH);
	leaf(30);
}

/* A leaf, so it returns through lr itself. Its period drifts. */
opaque void on_tick(void)
{
	SYSTICK_RELOAD = 150 + ++ticks * 7 % 23;
	if (preempts)
		ICSR = PEND_SV;
}

opaque int interrupted(int x)
{
	x = leaf(x);
	RAISE(PENDING, LOW);
	return leaf(x);
}

opaque int pick_next(int current)
{
	return !current;
}

static opaque int add(int sum, int step, bool yields)
{
	if (yields)
		RAISE(ICSR, PEND_SV);
	return leaf(sum + step - 1);
}

opaque int count_up(int step, int rounds, bool yields)
{
	int sum = 0;

	while (rounds--)
		sum = add(sum, step, yields);
	return sum;
}
