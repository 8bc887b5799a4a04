/* SPDX-License-Identifier: MIT */
/* Each does what libgcc's routine of that name does. Only the compiler calls them. */
#ifndef LIB_WIDE_H
#define LIB_WIDE_H

#include <lib/base.h>

u64 bs_udivmoddi4(u64 value, u64 divisor, u64 *remainder);
u64 bs_udivdi3(u64 value, u64 divisor);
u64 bs_umoddi3(u64 value, u64 divisor);
u64 bs_ashldi3(u64 value, int count);
u64 bs_lshrdi3(u64 value, int count);

#endif
