// SPDX-License-Identifier: MIT
/* The PC's MC146818 clock. */
#include <kernel/time.h>

enum {
	SECOND = 0,
	MINUTE = 2,
	HOUR = 4,
	DAY = 7,
	MONTH,
	YEAR,
	STATUS_A,
	STATUS_B
};

#define A_UPDATING 0x80
#define B_24_HOUR 0x02
#define B_BINARY 0x04
#define HOUR_PM 0x80
#define TIMEOUT_NS (100 * NSEC_PER_MSEC)

static u8 __init cmos_read(const struct device *rtc, u8 index)
{
	iowrite8(index, rtc->base);
	return ioread8(rtc->base + 1);
}

static __always_inline unsigned int decode(u8 value, u8 mode)
{
	return mode & B_BINARY ? value : (value >> 4) * 10 + (value & 15);
}

/* Returns false if the clock was changing meanwhile. */
static bool __init cmos_read_date(const struct device *rtc, struct date *date)
{
	u8 mode = cmos_read(rtc, STATUS_B), second = cmos_read(rtc, SECOND),
	   hour;

	if (cmos_read(rtc, STATUS_A) & A_UPDATING)
		return false;
	hour = cmos_read(rtc, HOUR);
	date->year = rtc->century ?
			     100 * decode(cmos_read(rtc, rtc->century), mode) :
			     2000;
	date->year += decode(cmos_read(rtc, YEAR), mode);
	date->month = decode(cmos_read(rtc, MONTH), mode);
	date->day = decode(cmos_read(rtc, DAY), mode);
	date->hour = decode(hour & ~HOUR_PM, mode);
	if (!(mode & B_24_HOUR))
		date->hour = date->hour % 12 + (hour & HOUR_PM ? 12 : 0);
	date->minute = decode(cmos_read(rtc, MINUTE), mode);
	date->second = decode(second, mode);
	return cmos_read(rtc, SECOND) == second;
}

static int __init cmos_rtc_init(void)
{
	struct device rtc;
	int error = arch_find_device("motorola,mc146818", &rtc);
	struct date date;

	if (error)
		return error;
	for (u64 deadline = ktime_get_ns() + TIMEOUT_NS;
	     !cmos_read_date(&rtc, &date);)
		if (ktime_get_ns() > deadline)
			return -ETIMEDOUT;
	return rtc_report_date(&rtc, &date);
}
arch_initcall(cmos_rtc_init);
