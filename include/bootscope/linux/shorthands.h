/* SPDX-License-Identifier: MIT */
/* Linux's other names for what <bootscope.h> has, and short forms of it. */
#ifndef BOOTSCOPE_LINUX_SHORTHANDS_H
#define BOOTSCOPE_LINUX_SHORTHANDS_H

#include <bootscope.h>

#define ERESTARTSYS 512
#define ERR_CAST(pointer) ((void *)(pointer))

static __always_inline int PTR_ERR_OR_ZERO(const void *pointer)
{
	return IS_ERR(pointer) ? (int)PTR_ERR(pointer) : 0;
}

#define __must_check __attribute__((__warn_unused_result__))
#define might_sleep() ((void)0) /* sleeping itself is checked */
#define lockdep_assert_held(lock) ((void)(lock))

#define __ONCE(statement)             \
	do {                          \
		static bool done_;    \
                                      \
		if (!done_) {         \
			done_ = true; \
			statement;    \
		}                     \
	} while (0)
#define pr_info_once(...) __ONCE(pr_info(__VA_ARGS__))
#define pr_warn_once pr_info_once
#define pr_err_once pr_info_once
#define dev_info_once(...) __ONCE(dev_info(__VA_ARGS__))
#define dev_warn_once(...) __ONCE(dev_warn(__VA_ARGS__))
#define dev_err_once dev_info_once

#define ssleep(seconds) msleep(1000 * (seconds))
#define fsleep(us) usleep_range(us, us)
#define ndelay(ns) udelay(DIV_ROUND_UP(ns, 1000))

#define ioread8 readb
#define ioread16 readw
#define ioread32 readl
#define iowrite8 writeb
#define iowrite16 writew
#define iowrite32 writel
#define devm_ioremap(dev, address, size) ioremap(address, size)

/* It reads once more after the time is up. A timeout of 0 is none. */
#define readl_poll_timeout(address, value, condition, sleep_us, timeout_us) \
	({                                                                  \
		u64 limit_ = (timeout_us)*NSEC_PER_USEC;                    \
		u64 start_ = ktime_get_ns();                                \
		bool holds_, late_;                                         \
                                                                            \
		for (;;) {                                                  \
			late_ = limit_ && ktime_get_ns() - start_ > limit_; \
			(value) = readl(address);                           \
			holds_ = (condition);                               \
			if (holds_ || late_)                                \
				break;                                      \
			if (sleep_us)                                       \
				fsleep(sleep_us);                           \
		}                                                           \
		holds_ ? 0 : -ETIMEDOUT;                                    \
	})

#endif
