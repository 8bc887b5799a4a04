// SPDX-License-Identifier: MIT
#include <kernel/arch.h>
#include <kernel/sched.h>

unsigned long irq_save(void)
{
	return bs_irq_save();
}

void local_irq_restore(unsigned long flags)
{
	bs_irq_restore(flags);
}

static __always_inline bool take(struct spinlock *lock)
{
	return !__atomic_exchange_n(&lock->locked, 1, __ATOMIC_ACQUIRE);
}

static __always_inline void await_release(const struct spinlock *lock)
{
	while (READ_ONCE(lock->locked)) {
		smp_answer_stop();
		arch_relax();
	}
}

unsigned long lock_irqsave(struct spinlock *lock)
{
	unsigned long flags = bs_irq_save();

	/* The holder may be parked until this CPU is too, so it waits as it came. */
	while (!take(lock)) {
		bs_irq_restore(flags);
		await_release(lock);
		bs_irq_save();
	}
	return flags;
}

void unlock_irqrestore(struct spinlock *lock, unsigned long flags)
{
	__atomic_store_n(&lock->locked, 0, __ATOMIC_RELEASE);
	bs_irq_restore(flags);
}

void spin_unlock_irq(struct spinlock *lock)
{
	__atomic_store_n(&lock->locked, 0, __ATOMIC_RELEASE);
	arch_irq_enable();
}

notrace void preempt_disable(void)
{
	current_task()->preempt_count++;
	barrier();
}

/* A switch that was put off is made by the next interrupt, so this asks for one. */
notrace void preempt_enable(void)
{
	unsigned long flags = bs_irq_save();
	struct cpu *cpu = this_cpu();

	if (!--cpu->running->preempt_count && cpu->need_resched &&
	    !cpu->running->in_irq)
		arch_timer_set(0);
	bs_irq_restore(flags);
}

void spin_lock(struct spinlock *lock)
{
	preempt_disable();
	while (!take(lock))
		await_release(lock);
}

bool spin_trylock(struct spinlock *lock)
{
	preempt_disable();
	if (take(lock))
		return true;
	preempt_enable();
	return false;
}

void spin_unlock(struct spinlock *lock)
{
	__atomic_store_n(&lock->locked, 0, __ATOMIC_RELEASE);
	preempt_enable();
}
