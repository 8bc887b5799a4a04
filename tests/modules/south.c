// SPDX-License-Identifier: MIT
/* Laid out like its twin, so that they take turns at every address. */
#include <bootscope.h>

static bool south_value(void)
{
	trace_printk("south says %s\n", "south");
	return true;
}

static int south_init(void)
{
	return !south_value();
}
module_init(south_init);
