// SPDX-License-Identifier: MIT
#include <boot/boot_info.h>
#include <kernel/time.h>
#include <bootscope/trace.h>

#define SECONDS_PER_DAY 86400

#define HIGH(value) ((value) >> 32)
#define LOW(value) ((u64)(u32)(value))

/* Dividing two words is slow, so there a tick is kept in nanoseconds and 2^-64ths. */
static u64 tick_ns, tick_fraction;

void __init time_init(void)
{
	u64 hz = boot_info.counter_hz, left = NSEC_PER_SEC % hz;

	tick_ns = NSEC_PER_SEC / hz;
	for (int bit = 0; bit < 64; bit++) {
		left *= 2;
		tick_fraction = tick_fraction * 2 + (left >= hz);
		left -= left >= hz ? hz : 0;
	}
	/* Up, so that a whole number of nanoseconds stays one. */
	tick_fraction += !!left;
}

static __always_inline u64 to_ns(u64 ticks)
{
	u64 low, middle, other;

	if (!NARROW_WORDS)
		return bs_ticks_to_ns(ticks);
	low = LOW(ticks) * LOW(tick_fraction);
	middle = HIGH(ticks) * LOW(tick_fraction) + HIGH(low);
	other = LOW(ticks) * HIGH(tick_fraction) + LOW(middle);
	return ticks * tick_ns + HIGH(ticks) * HIGH(tick_fraction) +
	       HIGH(middle) + HIGH(other);
}

notrace u64 ticks_to_ns(u64 ticks)
{
	return to_ns(ticks);
}

notrace u64 ns_to_ticks(u64 ns)
{
	return mul_div(ns, boot_info.counter_hz, NSEC_PER_SEC);
}

/* Since the machine's reset. */
u64 ktime_get_ns(void)
{
	return to_ns(bs_counter());
}

notrace unsigned long __jiffies(void)
{
	return bs_ticks_to_ns(bs_counter()) / NSEC_PER_MSEC;
}

static __always_inline void spin_for(u64 ns)
{
	u64 start = bs_counter(), ticks = ns_to_ticks(ns);

	while (bs_counter() - start <= ticks)
		;
}

void udelay(unsigned long usecs)
{
	spin_for(usecs * NSEC_PER_USEC);
}

void mdelay(unsigned long msecs)
{
	spin_for(msecs * NSEC_PER_MSEC);
}

static __always_inline bool is_leap(unsigned int year)
{
	return year % 4 == 0 && (year % 100 || year % 400 == 0);
}

static __always_inline unsigned int days_in_month(const struct date *date)
{
	static const u8 days[] = { 31, 28, 31, 30, 31, 30,
				   31, 31, 30, 31, 30, 31 };

	return days[date->month - 1] +
	       (date->month == 2 && is_leap(date->year));
}

int rtc_report_date(const struct device *device, const struct date *date)
{
	bool valid = date->month >= 1 && date->month <= 12 && date->day >= 1 &&
		     date->day <= days_in_month(date) && date->hour < 24 &&
		     date->minute < 60 && date->second < 60;

	dev_info(device, "%s %04u-%02u-%02uT%02u:%02u:%02u UTC\n",
		 valid ? "the time is" : "warning: there is no such time as",
		 date->year, date->month, date->day, date->hour, date->minute,
		 date->second);
	return valid ? 0 : -EINVAL;
}

int rtc_report_seconds(const struct device *device, u64 since_1970)
{
	unsigned int second = since_1970 % SECONDS_PER_DAY;
	u64 days = since_1970 / SECONDS_PER_DAY;
	struct date date = { 1970,	 1, 1, second / 3600, second / 60 % 60,
			     second % 60 };

	for (; days >= 365U + is_leap(date.year); date.year++)
		days -= 365 + is_leap(date.year);
	for (; days >= days_in_month(&date); date.month++)
		days -= days_in_month(&date);
	date.day += days;
	return rtc_report_date(device, &date);
}
