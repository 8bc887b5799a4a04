// SPDX-License-Identifier: MIT
#include "wide.h"

static opaque long long negate(long long x)
{
	return -x;
}

/* Some ABIs skip a register before the second. */
static opaque bs_u64 add(int small, bs_u64 large)
{
	return large + small;
}

/* Half of its callee's result is still in the second register. */
static opaque int narrow_down(void)
{
	return (int)add(0, 0x12345678fffffffb);
}

/* Most are on the stack, and one may be half there. */
static opaque bs_u64 fold(int a, bs_u64 b, bs_u64 c, bs_u64 d, bs_u64 e, int f,
			  bs_u64 g, bs_u64 h, bs_u64 i, bs_u64 j)
{
	return a + 2 * b + 3 * c + 4 * d + 5 * e + 6LL * f + 7 * g + 8 * h +
	       9 * i + 10 * j;
}

BS_NOTRACE void pass_wide_values(void)
{
	const bs_u64 both = WRAP + 1;

	show("negative", negate(5000000000));
	show("positive", negate(-5000000000));
	show("all ones", negate(1));
	show("high only", add(0, 0xfedcba98 * WRAP));
	show("low only", add(1, 0xfffffffe));
	show("carried", add(1, 0xffffffff));
	show("narrow", narrow_down());
	show("folded", fold(1, 2 * both, 3 * both, 4 * both, 5 * both, 6,
			    7 * both, 8 * both, 9 * both, 10 * both));
}

opaque void tick(void)
{
	__asm__ volatile("");
}

opaque void sleep_for(bs_u64 ticks)
{
	wait_until(bs_port_clock() + ticks);
}

opaque void hang(void)
{
	bs_printk("%s at %#llx", "stuck", WRAP + 5);
	say("@end\n");
	for (;;)
		;
}
