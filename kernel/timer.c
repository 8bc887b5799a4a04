// SPDX-License-Identifier: MIT
/* Timers. Their thread starts with the first, so a boot without any has none. */
#include <kernel/leftovers.h>
#include <kernel/sched.h>

static struct timer_list *timers; /* the earliest first */
static struct timer_list *running;
static void (*running_function)(struct timer_list *timer);
static DEFINE_SPINLOCK(lock);
static DECLARE_WAIT_QUEUE_HEAD(timers_changed);
static DECLARE_WAIT_QUEUE_HEAD(timer_ended);

static __always_inline bool unlink_timer(struct timer_list *timer)
{
	struct timer_list **link = &timers;

	if (!timer->pending)
		return false;
	while (*link != timer)
		link = &(*link)->next;
	*link = timer->next;
	timer->pending = false;
	return true;
}

/* Its function may free it. */
static void run_timer(struct timer_list *timer)
{
	preempt_disable();
	running_function(timer);
	preempt_enable();
	__atomic_store_n(&running, NULL, __ATOMIC_RELEASE);
	wake_up(&timer_ended);
}

static int run_timers(void *unused)
{
	for (;;) {
		unsigned int ticket = wait_ticket(&timers_changed);
		unsigned long flags = lock_irqsave(&lock);
		struct timer_list *first = timers;
		u64 now = ktime_get_ns();
		long left =
			first ? (long)(first->expires -
				       (unsigned long)(now / NSEC_PER_MSEC)) :
				1;

		if (left <= 0) {
			unlink_timer(first);
			running_function = first->function;
			running = first;
		}
		unlock_irqrestore(&lock, flags);
		if (left <= 0)
			run_timer(first);
		else
			wait_for(&timers_changed, ticket,
				 first ? min(left, 3600L * HZ) * NSEC_PER_MSEC -
						 now % NSEC_PER_MSEC :
					 FOREVER);
	}
	return 0;
}

int mod_timer(struct timer_list *timer, unsigned long expires)
{
	static bool has_thread;
	unsigned long flags = lock_irqsave(&lock);
	struct timer_list **link = &timers;
	bool was_pending = unlink_timer(timer), needs_thread = !has_thread;

	while (*link && !time_after((*link)->expires, expires))
		link = &(*link)->next;
	timer->next = *link;
	timer->expires = expires;
	timer->pending = has_thread = true;
	*link = timer;
	unlock_irqrestore(&lock, flags);

	if (needs_thread && IS_ERR(kthread_run(run_timers, NULL, "timers")))
		panic("too little memory for the timers' thread");
	if (link == &timers)
		wake_up(&timers_changed);
	return was_pending;
}

int timer_delete(struct timer_list *timer)
{
	unsigned long flags = lock_irqsave(&lock);
	bool was_pending = unlink_timer(timer);

	unlock_irqrestore(&lock, flags);
	return was_pending;
}

/* True once it is not running, and so cannot set itself again. */
static __always_inline bool try_to_delete(struct timer_list *timer,
					  bool *was_pending)
{
	unsigned long flags = lock_irqsave(&lock);
	bool idle = running != timer;

	*was_pending |= unlink_timer(timer);
	unlock_irqrestore(&lock, flags);
	return idle;
}

int timer_delete_sync(struct timer_list *timer)
{
	bool was_pending = false;

	wait_event(timer_ended, try_to_delete(timer, &was_pending));
	return was_pending;
}

static bool try_to_drop(const struct code_range *range)
{
	unsigned long flags = lock_irqsave(&lock);
	bool idle = !running || !(is_within(range, running) ||
				  is_within(range, running_function));

	for (struct timer_list *timer = timers; timer; timer = timer->next) {
		struct delayed_work *work =
			container_of(timer, struct delayed_work, timer);
		const void *function = timer->function == __delayed_work_due ?
					       (void *)work->work.func :
					       (void *)timer->function;

		if (is_within(range, timer) || is_within(range, function)) {
			pr_warn("%s: warning: it left a timer for %ps\n",
				range->owner, function);
			unlink_timer(timer);
		}
	}
	unlock_irqrestore(&lock, flags);
	return idle;
}

void drop_timers_in(const struct code_range *range)
{
	wait_event(timer_ended, try_to_drop(range));
}
