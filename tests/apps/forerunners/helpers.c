// SPDX-License-Identifier: MIT
/* The call that returns the error is not the one to blame. */
#include "cases.h"

volatile int hardware;

enum hal_status { HAL_OK, HAL_BUSY, HAL_LATE };

static enum hal_status hal_send(void)
{
	return hardware ? HAL_OK : HAL_LATE;
}

static int to_errno(enum hal_status status)
{
	return status == HAL_BUSY ? -EBUSY : status ? -ETIMEDOUT : 0;
}

CASE(translator_by_hal_send)
{
	return to_errno(hal_send());
}

static int report(enum hal_status status)
{
	pr_info("status %d\n", status);
	return to_errno(status);
}

CASE(deep_translator_by_hal_send)
{
	return report(hal_send());
}

static u32 read_status(void)
{
	return hardware ? 0 : 0x80000003;
}

static int check_status(u32 status)
{
	return status & 1 ? -EIO : 0;
}

CASE(plain_number_maybe_read_status)
{
	return check_status(read_status());
}

static void *find_clock(void)
{
	return hardware ? (void *)&hardware : NULL;
}

static int enable_clock(void *clock)
{
	return clock ? 0 : -EINVAL;
}

CASE(unchecked_null_maybe_find_clock)
{
	return enable_clock(find_clock());
}

static int complain(int error)
{
	pr_info("error %d\n", error);
	return error;
}

CASE(logged_constant_by_find_clock)
{
	return find_clock() ? 0 : complain(-ENOSPC);
}

CASE(logged_constant_by_itself)
{
	return hardware ? 0 : complain(-ENOSPC);
}

static int last_error;

static bool open_port(void)
{
	last_error = hardware ? 0 : -EACCES;
	return hardware;
}

static int get_last_error(void)
{
	return last_error;
}

CASE(last_error_by_open_port)
{
	return open_port() ? 0 : get_last_error();
}

static bool powered;

static int power_on(void)
{
	powered = hardware;
	return powered ? 0 : -EIO;
}

static int settle(void)
{
	return hardware;
}

static int read_id(void)
{
	return powered ? 0 : -ENXIO;
}

CASE(ignored_failure_maybe_power_on)
{
	power_on();
	return settle() ?: read_id();
}

static void prepare(void)
{
	power_on();
}

CASE(buried_failure_maybe_power_on)
{
	prepare();
	return read_id();
}

static int calibration;

static int calibrate(void)
{
	return hardware ? 0 : -ERANGE;
}

static int calibrate_early(void)
{
	calibration = calibrate();
	return 0;
}
subsys_initcall(calibrate_early);

CASE(kept_since_another_initcall_by_calibrate)
{
	return calibration;
}

static int find_option(void)
{
	return hardware ? 0 : -EDOM;
}

static notrace noinline int untraced(void)
{
	return hardware ? 0 : -EDOM;
}

CASE(untraced_callee_maybe_itself)
{
	find_option();
	return untraced();
}

static int check_signature(void)
{
	return hardware ? 0 : -EBADMSG;
}

static int walk_chain(u32 *flaws)
{
	*flaws = !!check_signature();
	return settle();
}

CASE(flag_by_check_signature)
{
	u32 flaws;

	return walk_chain(&flaws) ?: flaws ? -EPERM : 0;
}

static int order_of_sizes(void)
{
	return hardware ? 0 : -1;
}

static int multiply(void)
{
	return hardware ? 0 : -ENOMEM;
}

CASE(after_an_order_by_multiply)
{
	return order_of_sizes() < 0 && multiply() ? -EIO : 0;
}
