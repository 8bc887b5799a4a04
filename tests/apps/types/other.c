// SPDX-License-Identifier: MIT
#include <bootscope.h>

static __attribute__((__noipa__)) u16 t_same_name(void)
{
	return 0xffff;
}

long other_file(void)
{
	return t_same_name();
}
