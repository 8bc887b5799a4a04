/* SPDX-License-Identifier: MIT */
/* For an APP written against 0.1.0, whose request_irq() took three arguments. */
#ifndef RELEASED_KERNEL_IRQ_H
#define RELEASED_KERNEL_IRQ_H

#include_next <kernel/irq.h>

static inline notrace irqreturn_t call_plain_handler(int irq, void *handler)
{
	((void (*)(void))handler)();
	return IRQ_HANDLED;
}

#define request_plain_irq(irq, handler, name) \
	(request_irq)(irq, call_plain_handler, IRQF_SHARED, name, handler)
#define SIXTH(a, b, c, d, e, f, ...) f
#define request_irq(...) \
	SIXTH(__VA_ARGS__, (request_irq), 0, request_plain_irq, 0)(__VA_ARGS__)

#endif
