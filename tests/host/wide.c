// SPDX-License-Identifier: MIT
/* The library's own 64-bit arithmetic, against the host's. */
#include <lib/wide.h>

#include "property.h"

/* Of any length, and often next to a power of two or to the end of the range. */
static u64 random_number(void)
{
	u64 power = 1ULL << below(64);

	switch (below(4)) {
	case 0:
		return power - 1 + below(3);
	case 1:
		return -power - 1 + below(3);
	default:
		return random64() >> below(64);
	}
}

static void divide(u64 value, u64 divisor)
{
	u64 remainder = random64();

	CHECK(bs_udivmoddi4(value, divisor, &remainder) == value / divisor);
	CHECK(remainder == value % divisor);
	CHECK(bs_udivdi3(value, divisor) == value / divisor);
	CHECK(bs_umoddi3(value, divisor) == value % divisor);
}

void test_one(void)
{
	u64 value = random_number(), divisor = random_number() ?: 1;

	divide(value, divisor);
	divide(value - value % divisor, divisor);
	divide(value - value % divisor - 1, divisor);
	/* Whatever it gives, it must come back. */
	bs_udivdi3(value, 0);
	for (int count = 0; count < 64; count++) {
		CHECK(bs_ashldi3(value, count) == value << count);
		CHECK(bs_lshrdi3(value, count) == value >> count);
	}
}
