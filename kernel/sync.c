// SPDX-License-Identifier: MIT
/* Mutexes and completions. Each has a spinlock, so it can be freed by whoever it wakes. */
#include <kernel/sched.h>

#define ALL_DONE (~0U)

static __always_inline void check_context(const char *kind, const char *name)
{
	const struct task_struct *task = current_task();

	if (task->in_irq)
		panic("scheduling while atomic: an interrupt handler waits for the %s %s",
		      kind, name);
	WARN_ONCE(
		task->preempt_count,
		"sleeping function called from invalid context: a timer or a spinlock's holder waits for the %s %s\n",
		kind, name);
}

notrace void __wait_for(struct wait_queue_head *queue, unsigned int wakeups,
			u64 timeout_ns)
{
	if (queue && !queue->name)
		panic("a mutex, completion or wait queue at %p was never initialised",
		      queue);
	check_context(queue ? queue->kind : "end of",
		      queue ? queue->name : "a sleep");
	wait_for(queue, wakeups, timeout_ns);
}

/* Once @ticket is served, the mutex is the caller's. */
static __always_inline bool claim(struct mutex *mutex, unsigned int ticket)
{
	unsigned long flags = lock_irqsave(&mutex->lock);
	bool served = mutex->served == ticket;

	if (served)
		mutex->queue.owner = this_cpu()->running->pid;
	/* So that the trace has whom the others wait for now. */
	if (served && READ_ONCE(mutex->tickets) != ticket + 1)
		wake_up(&mutex->queue);
	unlock_irqrestore(&mutex->lock, flags);
	return served;
}

void mutex_lock(struct mutex *mutex)
{
	unsigned int ticket = __atomic_fetch_add(&mutex->tickets, 1,
						 __ATOMIC_RELAXED);

	wait_event(mutex->queue, claim(mutex, ticket));
}

int mutex_trylock(struct mutex *mutex)
{
	unsigned int ticket = READ_ONCE(mutex->served);

	return __atomic_compare_exchange_n(&mutex->tickets, &ticket, ticket + 1,
					   false, __ATOMIC_RELAXED,
					   __ATOMIC_RELAXED) &&
	       claim(mutex, ticket);
}

void mutex_unlock(struct mutex *mutex)
{
	unsigned long flags;

	if (WARN(!mutex_is_locked(mutex), "the mutex %s is not locked\n",
		 mutex->queue.name))
		return;
	flags = lock_irqsave(&mutex->lock);
	mutex->queue.owner = 0;
	WRITE_ONCE(mutex->served, mutex->served + 1);
	if (READ_ONCE(mutex->tickets) != mutex->served)
		wake_up(&mutex->queue);
	unlock_irqrestore(&mutex->lock, flags);
}

notrace bool mutex_is_locked(struct mutex *mutex)
{
	return READ_ONCE(mutex->tickets) != READ_ONCE(mutex->served);
}

static __always_inline void finish(struct completion *completion, bool for_all)
{
	unsigned long flags = lock_irqsave(&completion->lock);

	completion->done = for_all || completion->done == ALL_DONE ?
				   ALL_DONE :
				   completion->done + 1;
	wake_up(&completion->queue);
	unlock_irqrestore(&completion->lock, flags);
}

void complete(struct completion *completion)
{
	finish(completion, false);
}

void complete_all(struct completion *completion)
{
	finish(completion, true);
}

static __always_inline bool is_done(struct completion *completion, bool takes)
{
	unsigned long flags = lock_irqsave(&completion->lock);
	bool done = completion->done;

	completion->done -= takes && done && completion->done != ALL_DONE;
	unlock_irqrestore(&completion->lock, flags);
	return done;
}

bool try_wait_for_completion(struct completion *completion)
{
	return is_done(completion, true);
}

bool completion_done(struct completion *completion)
{
	return is_done(completion, false);
}

void wait_for_completion(struct completion *completion)
{
	wait_event(completion->queue, is_done(completion, true));
}

unsigned long wait_for_completion_timeout(struct completion *completion,
					  unsigned long timeout)
{
	return wait_event_timeout(
		completion->queue, is_done(completion, true),
		(long)min(timeout, (unsigned long)MAX_SCHEDULE_TIMEOUT));
}
