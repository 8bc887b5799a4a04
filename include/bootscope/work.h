/* SPDX-License-Identifier: MIT */
/* Timers and work queues. */
#ifndef BOOTSCOPE_WORK_H
#define BOOTSCOPE_WORK_H

#include <bootscope/sync.h>

/* A timer's function runs in the thread "timers", and must not sleep. */
struct timer_list {
	struct timer_list *next;
	unsigned long expires;
	void (*function)(struct timer_list *timer);
	bool pending;
};

#define DEFINE_TIMER(name, fn) struct timer_list name = { .function = fn }
#define timer_setup(timer, fn, flags) \
	(*(timer) = (struct timer_list){ .function = fn })
#define from_timer(var, timer, member) \
	container_of(timer, __typeof__(*var), member)
#define timer_pending(timer) READ_ONCE((timer)->pending)

/* Each returns whether it was pending. */
int mod_timer(struct timer_list *timer, unsigned long expires);
int timer_delete(struct timer_list *timer);
int timer_delete_sync(struct timer_list *timer);
#define add_timer(timer) ((void)mod_timer(timer, (timer)->expires))
#define del_timer timer_delete
#define del_timer_sync timer_delete_sync

struct work_struct {
	struct work_struct *next;
	void (*func)(struct work_struct *work);
	struct workqueue_struct *queue; /* while it is pending */
	unsigned long number; /* in the order of queueing */
	unsigned int cancelling;
};

struct delayed_work {
	struct work_struct work;
	struct timer_list timer;
	struct workqueue_struct *queue;
};

void __delayed_work_due(struct timer_list *timer);

#define __DELAYED_WORK(fn)                                            \
	{                                                             \
		.work.func = fn, .timer.function = __delayed_work_due \
	}
#define DECLARE_WORK(name, fn) struct work_struct name = { .func = fn }
#define DECLARE_DELAYED_WORK(name, fn) \
	struct delayed_work name = __DELAYED_WORK(fn)
#define INIT_WORK(work, fn) (*(work) = (struct work_struct){ .func = fn })
#define INIT_DELAYED_WORK(work, fn) \
	(*(work) = (struct delayed_work)__DELAYED_WORK(fn))
#define to_delayed_work(inner) container_of(inner, struct delayed_work, work)
#define work_pending(work) (!!READ_ONCE((work)->queue))

/* All queues share one pool of threads, so these choose nothing. */
#define WQ_UNBOUND 0
#define WQ_MEM_RECLAIM 0
#define WQ_HIGHPRI 0

extern struct workqueue_struct *const system_wq;

struct workqueue_struct *__alloc_workqueue(int max_active);
#define alloc_workqueue(name, flags, max_active, ...) \
	__alloc_workqueue(max_active)
#define alloc_ordered_workqueue(...) __alloc_workqueue(1)
#define create_singlethread_workqueue(name) __alloc_workqueue(1)
#define create_workqueue(name) __alloc_workqueue(1)
void destroy_workqueue(struct workqueue_struct *queue);

bool queue_work(struct workqueue_struct *queue, struct work_struct *work);
bool queue_delayed_work(struct workqueue_struct *queue,
			struct delayed_work *work, unsigned long delay);
#define schedule_work(work) queue_work(system_wq, work)
#define schedule_delayed_work(work, delay) \
	queue_delayed_work(system_wq, work, delay)

bool flush_work(struct work_struct *work);
bool flush_delayed_work(struct delayed_work *work);
void flush_workqueue(struct workqueue_struct *queue);
#define flush_scheduled_work() flush_workqueue(system_wq)
bool cancel_work_sync(struct work_struct *work);
bool cancel_delayed_work(struct delayed_work *work);
bool cancel_delayed_work_sync(struct delayed_work *work);

#endif
