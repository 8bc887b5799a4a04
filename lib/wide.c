// SPDX-License-Identifier: MIT
/*
 * The 64-bit arithmetic that a 32-bit compiler leaves to libgcc. Firmware may have
 * none, or a traced one, so the build points the library's calls here: wide.syms.
 */
#include <lib/wide.h>

u64 bs_udivmoddi4(u64 value, u64 divisor, u64 *remainder)
{
	u64 quotient = 0, bit = 1;

	for (; divisor && divisor <= value >> 1; divisor <<= 1)
		bit <<= 1;
	for (; bit; bit >>= 1, divisor >>= 1) {
		if (value >= divisor) {
			value -= divisor;
			quotient |= bit;
		}
	}
	if (remainder)
		*remainder = value;
	return quotient;
}

u64 bs_udivdi3(u64 value, u64 divisor)
{
	return bs_udivmoddi4(value, divisor, NULL);
}

u64 bs_umoddi3(u64 value, u64 divisor)
{
	bs_udivmoddi4(value, divisor, &value);
	return value;
}

u64 bs_ashldi3(u64 value, int count)
{
	u32 low = value, high = value >> 32;

	if (count >= 32)
		return (u64)(low << (count - 32)) << 32;
	return (u64)(high << count | low >> 1 >> (31 - count)) << 32 |
	       low << count;
}

u64 bs_lshrdi3(u64 value, int count)
{
	u32 low = value, high = value >> 32;

	if (count >= 32)
		return high >> (count - 32);
	return (u64)(high >> count) << 32 |
	       (low >> count | high << 1 << (31 - count));
}
