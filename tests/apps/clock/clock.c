// SPDX-License-Identifier: MIT
/* Says how long the boot took, as its very last initcall. */
#include <bootscope.h>
#include <trace/core/state.h>

static int __init clock_init(void)
{
	pr_info("BOOT ns=%llu\n",
		bs_ticks_to_ns(bs_counter() - bs_state.init_time));
	return 0;
}
late_initcall(clock_init);
