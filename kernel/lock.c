// SPDX-License-Identifier: MIT
#include <kernel/arch.h>
#include <kernel/lock.h>
#include <lib/cpu.h>

unsigned long irq_save(void)
{
	return bs_irq_save();
}

void local_irq_restore(unsigned long flags)
{
	bs_irq_restore(flags);
}

unsigned long lock_irqsave(struct spinlock *lock)
{
	unsigned long flags = bs_irq_save();

	while (__atomic_exchange_n(&lock->locked, 1, __ATOMIC_ACQUIRE))
		while (READ_ONCE(lock->locked))
			arch_relax();
	return flags;
}

void unlock_irqrestore(struct spinlock *lock, unsigned long flags)
{
	__atomic_store_n(&lock->locked, 0, __ATOMIC_RELEASE);
	bs_irq_restore(flags);
}
