// SPDX-License-Identifier: MIT
/* The LS7A bridge's calendar. */
#include <kernel/time.h>

#define TOY_TIME 0x2c
#define TOY_YEAR 0x30 /* since 1900 */
#define CONTROL 0x40
#define CONTROL_RUNS (BIT(11) | BIT(8)) /* the calendar, and its crystal */

static int __init ls7a_rtc_init(void)
{
	struct device rtc;
	int error = arch_find_device("loongson,ls7a-rtc", &rtc);
	u32 control, year, time;

	if (error)
		return error;
	/* Until it is switched on, QEMU's reads as 0. */
	control = ioread32(rtc.base + CONTROL);
	iowrite32(control | CONTROL_RUNS, rtc.base + CONTROL);
	do {
		year = ioread32(rtc.base + TOY_YEAR);
		time = ioread32(rtc.base + TOY_TIME);
	} while (year != ioread32(rtc.base + TOY_YEAR));
	iowrite32(control, rtc.base + CONTROL);

	return rtc_report_date(&rtc,
			       &(struct date){ .year = 1900 + year,
					       .month = time >> 26,
					       .day = time >> 21 & 31,
					       .hour = time >> 16 & 31,
					       .minute = time >> 10 & 63,
					       .second = time >> 4 & 63 });
}
arch_initcall(ls7a_rtc_init);
