// SPDX-License-Identifier: MIT
/* Leaves behind all that could call into it, and a thread for a while. */
#include <bootscope.h>

static unsigned int linger;
module_param(linger, uint, 0);

static void untidy_tick(struct timer_list *timer)
{
	mod_timer(timer, jiffies + 1);
}
static DEFINE_TIMER(timer, untidy_tick);

static void untidy_work(struct work_struct *work)
{
	schedule_delayed_work(to_delayed_work(work), 1);
}
static DECLARE_DELAYED_WORK(work, untidy_work);

static int untidy_thread(void *unused)
{
	msleep(linger);
	return 0;
}

static int untidy_init(void)
{
	mod_timer(&timer, jiffies);
	schedule_delayed_work(&work, 0);
	return IS_ERR(kthread_run(untidy_thread, NULL, "untidy")) ? -ENOMEM : 0;
}
module_init(untidy_init);
