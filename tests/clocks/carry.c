// SPDX-License-Identifier: MIT
/* Has the counter carry into its high word at each instruction of a call. */
#include "port.h"

#ifdef __riscv
#define set_counter_low(value) (*(volatile bs_u32 *)0x200bff8 = (value))
#else
#define set_counter_low(value) __asm__ volatile("mttbl %0" : : "r"(value))
#endif
#define TICKS 200 /* more than a call takes */

static KEEP void brief(void)
{
	__asm__ volatile("");
}

/* The high word rises by one each time, so the counter never goes back. */
static BS_NOTRACE void carry_in(bs_u32 ticks)
{
	while ((int)bs_port_clock() < 0)
		;
	set_counter_low(-ticks);
}

BS_NOTRACE int main(void)
{
	start_tracing("carry", HZ);
	bs_set_threshold(1000000);
	brief();
	for (bs_u32 ticks = 1; ticks < TICKS; ticks++) {
		bs_u64 before;

		carry_in(ticks);
		brief();
		carry_in(ticks);
		before = bs_port_clock();
		if (bs_port_clock() - before > TICKS)
			bs_printk("torn");
	}
	bs_printk("done");
	bs_dump();
	return 0;
}
