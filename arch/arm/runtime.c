// SPDX-License-Identifier: MIT
/* What libgcc's 64-bit division leaves to the system. */
#include <kernel/kernel.h>

long long __aeabi_ldiv0(long long quotient);

long long __aeabi_ldiv0(long long quotient)
{
	panic("division by zero");
}
