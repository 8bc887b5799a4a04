// SPDX-License-Identifier: MIT
/* Initcalls whose errors are easy to blame on the wrong function. */
#include <bootscope.h>

#define RETURNS(name, value)                             \
	static __attribute__((__noipa__)) int name(void) \
	{                                                \
		return value;                            \
	}

RETURNS(read_optional, -EINVAL)
RETURNS(use_default, 0)
RETURNS(check_range, -EINVAL)
RETURNS(set_mode, check_range())
RETURNS(release_bus, -EINVAL)
RETURNS(power_down, 0)
RETURNS(flush_queue, -EBUSY)
RETURNS(read_register, -EIO)

static void tidy(void)
{
	read_optional();
}

static int handled_then_failed_init(void)
{
	int error = read_optional() ? use_default() : 0;

	error = error ?: set_mode();
	tidy();
	flush_queue();
	release_bus();
	power_down();
	return error;
}
device_initcall(handled_then_failed_init);

static int own_error_init(void)
{
	if (read_optional())
		use_default();
	return -EINVAL;
}
device_initcall(own_error_init);

static void *get_clock(void)
{
	return read_register() ? ERR_PTR(-ENOENT) : NULL;
}

static int translated_init(void)
{
	return (int)PTR_ERR(get_clock());
}
device_initcall(translated_init);
