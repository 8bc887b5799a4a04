// SPDX-License-Identifier: MIT
/* What libgcc's 64-bit division leaves to the system. */
#include <kernel/kernel.h>

int raise(int signal);

int raise(int signal)
{
	panic("division by zero");
}
