// SPDX-License-Identifier: MIT
/* Laid out like its twin, so that they take turns at every address. */
#include <bootscope.h>

static int north_value(void)
{
	trace_printk("north says %s\n", "north");
	return -5;
}

static int north_init(void)
{
	return !north_value();
}
module_init(north_init);
