// SPDX-License-Identifier: MIT
/* Unless features/modules.c is linked. */
#include <trace/image/descriptors.h>

__attribute__((__weak__)) unsigned long bs_code_in_module(unsigned long address)
{
	return address;
}
