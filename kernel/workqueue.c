// SPDX-License-Identifier: MIT
/* Work queues, on one pool of threads that grows when work would have to wait. */
#include <kernel/leftovers.h>
#include <kernel/sched.h>

#define MAX_WORKERS 64

struct workqueue_struct {
	unsigned int active, max_active;
};

/* Each has a copy of the work that it runs, whose function may free it. */
static struct worker {
	const struct work_struct *work;
	struct work_struct copy;
} workers[MAX_WORKERS];
static unsigned int nr_workers, nr_idle;

static struct work_struct *pending;
static unsigned long last_number;
static DEFINE_SPINLOCK(lock);
static DECLARE_WAIT_QUEUE_HEAD(work_queued);
static DECLARE_WAIT_QUEUE_HEAD(work_ended);

struct workqueue_struct *const system_wq =
	&(struct workqueue_struct){ 0, MAX_WORKERS };

#define for_each_busy_worker(worker)                                         \
	for (struct worker *worker = workers; worker < workers + nr_workers; \
	     worker++)                                                       \
		if (worker->work)

static int run_worker(void *self);

static __always_inline bool unlink_work(struct work_struct *work)
{
	struct work_struct **link = &pending;

	if (!work->queue)
		return false;
	while (*link != work)
		link = &(*link)->next;
	*link = work->next;
	work->queue = NULL;
	return true;
}

/* No work runs beside itself. */
static struct work_struct *next_work(void)
{
	for (struct work_struct *work = pending; work; work = work->next) {
		bool may_run = work->queue->active < work->queue->max_active;

		for_each_busy_worker(worker)
			may_run &= worker->work != work;
		if (may_run)
			return work;
	}
	return NULL;
}

static void call_worker(void)
{
	if (!next_work())
		return;
	if (nr_idle) {
		wake_up(&work_queued);
	} else if (nr_workers < MAX_WORKERS &&
		   !IS_ERR(kthread_run(run_worker, &workers[nr_workers],
				       "kworker/%u", nr_workers))) {
		nr_workers++;
		nr_idle++;
	}
}

static struct work_struct *take_work(struct worker *worker)
{
	unsigned long flags = lock_irqsave(&lock);
	struct work_struct *work = next_work();

	if (work) {
		*worker = (struct worker){ work, *work };
		work->queue->active++;
		unlink_work(work);
		nr_idle--;
		call_worker();
	}
	unlock_irqrestore(&lock, flags);
	return work;
}

static int run_worker(void *self)
{
	struct worker *worker = self;

	for (;;) {
		struct work_struct *work;
		unsigned long flags;

		wait_event(work_queued, (work = take_work(worker)));
		worker->copy.func(work);
		flags = lock_irqsave(&lock);
		worker->copy.queue->active--;
		worker->work = NULL;
		nr_idle++;
		unlock_irqrestore(&lock, flags);
		wake_up(&work_ended);
	}
	return 0;
}

bool queue_work(struct workqueue_struct *queue, struct work_struct *work)
{
	unsigned long flags = lock_irqsave(&lock);
	struct work_struct **link = &pending;
	bool queued = !work->queue && !work->cancelling;

	if (queued) {
		while (*link)
			link = &(*link)->next;
		*link = work;
		work->next = NULL;
		work->queue = queue;
		work->number = ++last_number;
		call_worker();
	}
	unlock_irqrestore(&lock, flags);
	return queued;
}

/* Whether @only, or any work of @queue, that was queued by @number has yet to end. */
static bool is_unfinished(const struct work_struct *only,
			  const struct workqueue_struct *queue,
			  unsigned long number)
{
	unsigned long flags = lock_irqsave(&lock);
	bool found = false;

	for (const struct work_struct *work = pending; work; work = work->next)
		found |= (work == only || work->queue == queue) &&
			 !time_after(work->number, number);
	for_each_busy_worker(worker)
		found |= (worker->work == only ||
			  worker->copy.queue == queue) &&
			 !time_after(worker->copy.number, number);
	unlock_irqrestore(&lock, flags);
	return found;
}

static __always_inline bool flush(const struct work_struct *only,
				  const struct workqueue_struct *queue)
{
	unsigned long number = READ_ONCE(last_number);

	if (!is_unfinished(only, queue, number))
		return false;
	wait_event(work_ended, !is_unfinished(only, queue, number));
	return true;
}

bool flush_work(struct work_struct *work)
{
	return flush(work, NULL);
}

void flush_workqueue(struct workqueue_struct *queue)
{
	flush(NULL, queue);
}

static bool withdraw(struct work_struct *work, int cancelling)
{
	unsigned long flags = lock_irqsave(&lock);
	bool was_pending = unlink_work(work);

	work->cancelling += cancelling;
	unlock_irqrestore(&lock, flags);
	if (was_pending)
		wake_up(&work_ended);
	return was_pending;
}

bool cancel_work_sync(struct work_struct *work)
{
	bool was_pending = withdraw(work, 1);

	flush(work, NULL);
	withdraw(work, -1);
	return was_pending;
}

void __delayed_work_due(struct timer_list *timer)
{
	struct delayed_work *work = from_timer(work, timer, timer);

	queue_work(work->queue, &work->work);
}

bool queue_delayed_work(struct workqueue_struct *queue,
			struct delayed_work *work, unsigned long delay)
{
	if (timer_pending(&work->timer) || work_pending(&work->work) ||
	    READ_ONCE(work->work.cancelling))
		return false;
	work->queue = queue;
	return delay ? !mod_timer(&work->timer, jiffies + delay + 1) :
		       queue_work(queue, &work->work);
}

bool flush_delayed_work(struct delayed_work *work)
{
	if (timer_delete_sync(&work->timer))
		queue_work(work->queue, &work->work);
	return flush(&work->work, NULL);
}

bool cancel_delayed_work(struct delayed_work *work)
{
	return timer_delete(&work->timer) || withdraw(&work->work, 0);
}

/* The timer goes last, as the work may be setting it. */
bool cancel_delayed_work_sync(struct delayed_work *work)
{
	bool was_pending = withdraw(&work->work, 1);

	flush(&work->work, NULL);
	was_pending |= timer_delete_sync(&work->timer);
	withdraw(&work->work, -1);
	return was_pending;
}

struct workqueue_struct *__alloc_workqueue(int max_active)
{
	struct workqueue_struct *queue = kzalloc(sizeof(*queue), GFP_KERNEL);

	if (queue)
		queue->max_active = max_active ?: MAX_WORKERS;
	return queue;
}

void destroy_workqueue(struct workqueue_struct *queue)
{
	while (flush(NULL, queue))
		;
	kfree(queue);
}

static bool try_to_drop(const struct code_range *range)
{
	unsigned long flags = lock_irqsave(&lock);
	bool idle = true;

	for (struct work_struct *work = pending; work; work = work->next) {
		if (is_within(range, work) || is_within(range, work->func)) {
			pr_warn("%s: warning: it left work for %ps\n",
				range->owner, work->func);
			unlink_work(work);
		}
	}
	for_each_busy_worker(worker)
		idle &= !is_within(range, worker->copy.func);
	unlock_irqrestore(&lock, flags);
	return idle;
}

void drop_work_in(const struct code_range *range)
{
	wait_event(work_ended, try_to_drop(range));
}
