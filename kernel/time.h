/* SPDX-License-Identifier: MIT */
#ifndef KERNEL_TIME_H
#define KERNEL_TIME_H

#include <kernel/device.h>

struct date {
	unsigned int year, month, day, hour, minute, second;
};

/* Where words are narrow, once the counter's frequency is known. */
void time_init(void);
u64 ticks_to_ns(u64 ticks);
u64 ns_to_ticks(u64 ns);

/* An RTC driver reports what it read with one of these. */
int rtc_report_seconds(const struct device *device, u64 since_1970);
int rtc_report_date(const struct device *device, const struct date *date);

#endif
