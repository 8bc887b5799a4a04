// SPDX-License-Identifier: MIT
/* Linux's driver interface. Each line that it prints is a claim and its truth. */
#include <bootscope.h>

#define CLAIM(condition) pr_info("claim %d %s\n", !!(condition), #condition)
#define THREADS 4
#define ROUNDS 50

static DEFINE_MUTEX(bus_lock);
static DEFINE_SPINLOCK(count_lock);
static DECLARE_COMPLETION(finished);
static DECLARE_WAIT_QUEUE_HEAD(events);
static volatile int under_mutex, under_spinlock, fired, order, inside, overlaps;

static int contend(void *unused)
{
	for (int i = 0; i < ROUNDS; i++) {
		int seen;

		mutex_lock(&bus_lock);
		seen = under_mutex;
		schedule();
		under_mutex = seen + 1;
		mutex_unlock(&bus_lock);

		spin_lock(&count_lock);
		seen = under_spinlock;
		udelay(i ? 20 : 6000); /* longer than a time slice, once */
		under_spinlock = seen + 1;
		spin_unlock(&count_lock);
	}
	kthread_complete_and_exit(&finished, 0);
}

static void try_locks(void)
{
	mutex_lock(&bus_lock);
	for (int i = 0; i < THREADS; i++)
		kthread_run(contend, NULL, "rival%d", i);
	CLAIM(!mutex_trylock(&bus_lock) && mutex_is_locked(&bus_lock));
	CLAIM(!wait_for_completion_timeout(&finished, 20));
	mutex_unlock(&bus_lock);
	for (int i = 0; i < THREADS; i++)
		wait_for_completion(&finished);
	CLAIM(under_mutex == THREADS * ROUNDS &&
	      under_spinlock == THREADS * ROUNDS);
	CLAIM(!try_wait_for_completion(&finished) && mutex_trylock(&bus_lock));
	complete_all(&finished);
	CLAIM(try_wait_for_completion(&finished) && completion_done(&finished));
}

static void on_timer(struct timer_list *timer)
{
	fired++;
	wake_up(&events);
}

static void try_timers(void)
{
	struct timer_list soon, never;
	u64 start = ktime_get_ns();

	timer_setup(&soon, on_timer, 0);
	timer_setup(&never, on_timer, 0);
	CLAIM(!mod_timer(&never, jiffies + 1000 * HZ));
	CLAIM(!mod_timer(&soon, jiffies + 2000 * HZ));
	CLAIM(mod_timer(&soon, jiffies + 11) && timer_pending(&soon));
	CLAIM(wait_event_timeout(events, fired, 100 * HZ) > 0);
	CLAIM(ktime_get_ns() - start >= 10 * NSEC_PER_MSEC);
	CLAIM(!del_timer_sync(&soon) && del_timer_sync(&never));
	CLAIM(!wait_event_timeout(events, fired > 1, 5));
	CLAIM(wait_event_timeout(events, fired, 0) == 1);
}

static struct step {
	struct work_struct work;
	int digit;
} steps[3];

static void take_step(struct work_struct *work)
{
	overlaps += inside++;
	msleep(2);
	order = 10 * order + container_of(work, struct step, work)->digit;
	inside--;
}

static void set_flag(struct work_struct *work)
{
	fired = -1;
	wake_up(&events);
}
static DECLARE_DELAYED_WORK(flagger, set_flag);

static void await_flag(struct work_struct *work)
{
	wait_event(events, fired < 0);
}
static DECLARE_WORK(waiter, await_flag);

static void repeat(struct work_struct *work)
{
	order++;
	schedule_work(work);
}
static DECLARE_WORK(repeater, repeat);

static void try_work(void)
{
	struct workqueue_struct *queue = alloc_ordered_workqueue("steps", 0);

	for (int i = 0; i < 3; i++) {
		INIT_WORK(&steps[i].work, take_step);
		steps[i].digit = i + 1;
		queue_work(queue, &steps[i].work);
	}
	destroy_workqueue(queue);
	CLAIM(order == 123 && !overlaps);

	/* One that waits for another must not keep it from running. */
	schedule_work(&waiter);
	CLAIM(schedule_delayed_work(&flagger, 1000 * HZ));
	CLAIM(!schedule_delayed_work(&flagger, 1) &&
	      cancel_delayed_work_sync(&flagger));
	schedule_delayed_work(&flagger, 5);
	flush_work(&waiter);
	CLAIM(fired < 0);

	schedule_work(&repeater);
	flush_work(&repeater);
	cancel_work_sync(&repeater);
	fired = order;
	msleep(5);
	CLAIM(order > 123 && order == fired && !work_pending(&repeater));
}

static int serve(void *unused)
{
	wait_event_interruptible(events, kthread_should_stop());
	return 42;
}

static int drivers_init(void)
{
	try_locks();
	try_timers();
	try_work();
	CLAIM(kthread_stop(kthread_run(serve, NULL, "server")) == 42);
	for (int i = 0; i < 2; i++)
		CLAIM(WARN_ON_ONCE(order) && !WARN_ON(!order));
	return 0;
}
module_init(drivers_init);
