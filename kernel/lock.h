/* SPDX-License-Identifier: MIT */
#ifndef KERNEL_LOCK_H
#define KERNEL_LOCK_H

#include <kernel/kernel.h>

/* Always held with interrupts masked, so its holder is never preempted. */
struct spinlock {
	unsigned int locked;
};

unsigned long lock_irqsave(struct spinlock *lock);
void unlock_irqrestore(struct spinlock *lock, unsigned long flags);

#endif
