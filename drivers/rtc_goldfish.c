// SPDX-License-Identifier: MIT
#include <kernel/time.h>

#define TIME_LOW 0x00 /* reading it latches the high half */
#define TIME_HIGH 0x04

static int __init goldfish_rtc_init(void)
{
	struct device rtc;
	int error = arch_find_device("google,goldfish-rtc", &rtc);
	u64 ns;

	if (error)
		return error;
	ns = ioread32(rtc.base + TIME_LOW);
	ns |= (u64)ioread32(rtc.base + TIME_HIGH) << 32;
	return rtc_report_seconds(&rtc, ns / NSEC_PER_SEC);
}
arch_initcall(goldfish_rtc_init);
