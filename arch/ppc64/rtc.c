// SPDX-License-Identifier: MIT
/* The time of day, from RTAS. */
#include <asm/firmware.h>
#include <kernel/time.h>

static int __init rtas_rtc_init(void)
{
	static const struct device device = { .name = "rtas-rtc",
					      .irq = NO_IRQ };
	u32 now[7]; /* the year first, nanoseconds last */
	int status = rtas_call(RTAS_GET_TIME, NO_CELLS, ARRAY_SIZE(now), now);

	if (status)
		return status == RTAS_UNSUPPORTED ? -ENODEV : -EIO;
	return rtc_report_date(&device,
			       &(struct date){ now[0], now[1], now[2], now[3],
					       now[4], now[5] });
}
arch_initcall(rtas_rtc_init);
