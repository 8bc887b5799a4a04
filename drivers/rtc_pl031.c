// SPDX-License-Identifier: MIT
#include <kernel/time.h>

#define SECONDS 0x00

static int __init pl031_init(void)
{
	struct device rtc;

	return arch_find_device("arm,pl031", &rtc) ?:
		       rtc_report_seconds(&rtc, ioread32(rtc.base + SECONDS));
}
arch_initcall(pl031_init);
