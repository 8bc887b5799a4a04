/* SPDX-License-Identifier: MIT */
/* Locks and waits. Each that sleeps has a name, by which a trace says what was waited for. */
#ifndef BOOTSCOPE_SYNC_H
#define BOOTSCOPE_SYNC_H

#include <lib/base.h>

struct task_struct;

/* Time, in milliseconds since reset */

#define HZ 1000
#define MAX_SCHEDULE_TIMEOUT __LONG_MAX__

unsigned long __jiffies(void);
#define jiffies __jiffies()
#define msecs_to_jiffies(ms) ((unsigned long)(ms))
#define usecs_to_jiffies(us) DIV_ROUND_UP((unsigned long)(us), 1000)
#define jiffies_to_msecs(count) ((unsigned int)(count))
#define time_after(a, b) ((long)((b) - (a)) < 0)
#define time_before(a, b) time_after(b, a)
#define time_after_eq(a, b) (!time_before(a, b))

/* Spinlocks. The holder is not preempted, so timers and work cannot come between. */

typedef struct spinlock {
	unsigned int locked;
} spinlock_t;

#define DEFINE_SPINLOCK(name) spinlock_t name = { 0 }
#define spin_lock_init(lock) ((void)((lock)->locked = 0))
#define spin_is_locked(lock) ((bool)READ_ONCE((lock)->locked))

void preempt_disable(void);
void preempt_enable(void);
void spin_lock(spinlock_t *lock);
bool spin_trylock(spinlock_t *lock);
void spin_unlock(spinlock_t *lock);
#define spin_lock_bh spin_lock
#define spin_unlock_bh spin_unlock

unsigned long lock_irqsave(spinlock_t *lock);
void unlock_irqrestore(spinlock_t *lock, unsigned long flags);
#define spin_lock_irqsave(lock, flags) ((flags) = lock_irqsave(lock))
#define spin_unlock_irqrestore unlock_irqrestore
#define spin_lock_irq(lock) ((void)lock_irqsave(lock))
void spin_unlock_irq(spinlock_t *lock);

/* Wait queues */

typedef struct wait_queue_head {
	unsigned int wakeups;
	unsigned int owner; /* the pid that holds it, if it is a lock */
	const char *kind, *name;
} wait_queue_head_t;

#define __WAIT_QUEUE(kind, name) \
	{                        \
		0, 0, kind, name \
	}
#define DECLARE_WAIT_QUEUE_HEAD(name) \
	wait_queue_head_t name = __WAIT_QUEUE("waitqueue", #name)
#define init_waitqueue_head(queue) \
	(*(queue) = (wait_queue_head_t)__WAIT_QUEUE("waitqueue", #queue))

void wake_up(wait_queue_head_t *queue);
#define wake_up_all wake_up
#define wake_up_interruptible wake_up
#define wake_up_interruptible_all wake_up

/* Returns at once if @queue has been woken since its @wakeups were read. */
void __wait_for(wait_queue_head_t *queue, unsigned int wakeups, u64 timeout_ns);

/* The jiffies that were left, and at least 1; or 0 if @condition is still false. */
#define wait_event_timeout(queue, condition, timeout)                       \
	({                                                                  \
		long left_ = (timeout);                                     \
		bool ends_ = left_ != MAX_SCHEDULE_TIMEOUT;                 \
		unsigned long end_ = ends_ ? jiffies + left_ + !!left_ : 0; \
                                                                            \
		for (;;) {                                                  \
			unsigned int seen_ = __atomic_load_n(               \
				&(queue).wakeups, __ATOMIC_ACQUIRE);        \
                                                                            \
			if (condition) {                                    \
				left_ = left_ > 0 ? left_ : 1;              \
				break;                                      \
			}                                                   \
			if (left_ <= 0) {                                   \
				left_ = 0;                                  \
				break;                                      \
			}                                                   \
			__wait_for(&(queue), seen_,                         \
				   ends_ ? left_ *NSEC_PER_MSEC : ~0ULL);   \
			if (ends_)                                          \
				left_ = min(left_, (long)(end_ - jiffies)); \
		}                                                           \
		left_;                                                      \
	})
#define wait_event(queue, condition) \
	((void)wait_event_timeout(queue, condition, MAX_SCHEDULE_TIMEOUT))
/* There are no signals. */
#define wait_event_interruptible(queue, condition) \
	({                                         \
		wait_event(queue, condition);      \
		0;                                 \
	})
#define wait_event_interruptible_timeout wait_event_timeout

/* Mutexes, which are taken in the order that they are asked for */

struct mutex {
	wait_queue_head_t queue;
	spinlock_t lock;
	unsigned int tickets, served;
};

#define __MUTEX(name)                                    \
	{                                                \
		__WAIT_QUEUE("mutex", name), { 0 }, 0, 0 \
	}
#define DEFINE_MUTEX(name) struct mutex name = __MUTEX(#name)
#define mutex_init(lock) (*(lock) = (struct mutex)__MUTEX(#lock))
#define mutex_destroy(lock) ((void)(lock))

void mutex_lock(struct mutex *mutex);
#define mutex_lock_interruptible(lock) \
	({                             \
		mutex_lock(lock);      \
		0;                     \
	})
int mutex_trylock(struct mutex *mutex);
void mutex_unlock(struct mutex *mutex);
bool mutex_is_locked(struct mutex *mutex);

/* Completions */

struct completion {
	wait_queue_head_t queue;
	spinlock_t lock;
	unsigned int done;
};

#define __COMPLETION(name)                                 \
	{                                                  \
		__WAIT_QUEUE("completion", name), { 0 }, 0 \
	}
#define DECLARE_COMPLETION(name) struct completion name = __COMPLETION(#name)
#define DECLARE_COMPLETION_ONSTACK DECLARE_COMPLETION
#define init_completion(x) (*(x) = (struct completion)__COMPLETION(#x))
#define reinit_completion(x) ((void)((x)->done = 0))

void complete(struct completion *completion);
void complete_all(struct completion *completion);
void wait_for_completion(struct completion *completion);
unsigned long wait_for_completion_timeout(struct completion *completion,
					  unsigned long timeout);
#define wait_for_completion_interruptible(x) \
	({                                   \
		wait_for_completion(x);      \
		0;                           \
	})
#define wait_for_completion_interruptible_timeout(x, timeout) \
	((long)wait_for_completion_timeout(x, timeout))
bool try_wait_for_completion(struct completion *completion);
bool completion_done(struct completion *completion);

#endif
