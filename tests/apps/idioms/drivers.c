// SPDX-License-Identifier: MIT
/* Ways to fail. In each initcall's name, what follows "by_" is the function to blame. */
#include <bootscope.h>

static volatile int hardware;

#define FAILS(name, error)                   \
	static int name(void)                \
	{                                    \
		return hardware ? 0 : error; \
	}
#define WORKS(name)              \
	static int name(void)    \
	{                        \
		return hardware; \
	}
#define CASE(name)             \
	static int name(void); \
	device_initcall(name); \
	static int name(void)

WORKS(settle)
WORKS(undo)
FAILS(pll_lock, -ETIMEDOUT)
CASE(clean_up_by_pll_lock)
{
	int error = settle() ?: pll_lock();

	if (error)
		undo();
	return error;
}

FAILS(undo_badly, -EBUSY)
CASE(failing_clean_up_by_pll_lock)
{
	int error = pll_lock();

	if (error)
		undo_badly();
	return error;
}

static int grumble(int error)
{
	pr_info("error %d\n", error);
	return error;
}

CASE(logging_by_pll_lock)
{
	int error = pll_lock();

	return error ? grumble(error) : 0;
}

CASE(retries_by_pll_lock)
{
	int error = 0;

	for (int i = 0; i < 4 && (error = pll_lock()); i++)
		settle();
	return error;
}

static bool is_ready(void)
{
	return hardware;
}

CASE(bool_by_is_ready)
{
	return is_ready() ? 0 : -EIO;
}

static const char *look_up(void)
{
	return hardware ? "it" : NULL;
}

CASE(null_by_look_up)
{
	return look_up() ? 0 : -ENOENT;
}

enum status { DONE, REFUSED };

static enum status vendor_call(void)
{
	return hardware ? DONE : REFUSED;
}

CASE(status_by_vendor_call)
{
	return vendor_call() == DONE ? 0 : -EIO;
}

static int bus_read(void)
{
	return pll_lock() ? -ENXIO : 0;
}

CASE(translation_by_pll_lock)
{
	return bus_read() ? -EINVAL : 0;
}

FAILS(fast_path, -EINVAL)
FAILS(configure, -EINVAL)
CASE(fallback_by_configure)
{
	return (fast_path() ? settle() : 0) ?: configure();
}

FAILS(find_option, -ENOENT)
CASE(optional_part_by_configure)
{
	int error = find_option();

	return error && error != -ENOENT ? error : configure();
}

struct job {
	int result;
};

static void run_job(struct job *job)
{
	job->result = pll_lock();
}

CASE(struct_by_pll_lock)
{
	struct job job;

	run_job(&job);
	undo();
	return job.result;
}

CASE(checked_later_by_pll_lock)
{
	int error = pll_lock();

	settle();
	undo();
	return error;
}

static int set_lane(int lane)
{
	return lane + hardware == 2 ? -ERANGE : 0;
}

CASE(loop_by_set_lane)
{
	int first = 0;

	for (int lane = 0; lane < 5; lane++) {
		int error = set_lane(lane);

		first = first ?: error;
	}
	return first;
}

static void *get_clock(void)
{
	return hardware ? NULL : ERR_PTR(-EPERM);
}

CASE(error_pointer_by_get_clock)
{
	void *clock = get_clock();

	return IS_ERR(clock) ? PTR_ERR(clock) : 0;
}

static int begin_stream(void)
{
	return hardware;
}

static int end_stream(void)
{
	return hardware;
}

/* It has the error among its own constants, and its clean-up succeeds. */
CASE(successful_clean_up_by_set_lane)
{
	int error = begin_stream() ?: set_lane(2);

	if (end_stream())
		return -ERANGE;
	return error;
}

CASE(logging_after_clean_up_by_set_lane)
{
	int error = set_lane(2);

	if (error)
		end_stream();
	return error ? grumble(error) : 0;
}

/* Here a callee's failure is a coincidence. */
CASE(own_test_by_itself)
{
	configure();
	return hardware ? 0 : -EINVAL;
}

CASE(comparison_by_itself)
{
	return strcmp(hardware ? "b" : "a", "f") != 0 && !hardware ? -EIO : 0;
}

static int probe_slowly(void *result)
{
	*(volatile int *)result = set_lane(2);
	return 0;
}

CASE(thread_by_set_lane)
{
	static volatile int result;

	kthread_run(probe_slowly, (void *)&result, "probe");
	while (!result)
		msleep(1);
	return result;
}
