/* SPDX-License-Identifier: MIT */
/* For an APP written against 0.1.0, whose request_irq() took three arguments. */
#ifndef RELEASED_KERNEL_IRQ_H
#define RELEASED_KERNEL_IRQ_H

#include_next <kernel/irq.h>

#define request_plain_irq(irq, handler, name)                        \
	(request_irq)(irq, (irq_handler_t)(void (*)(void))(handler), \
		      IRQF_SHARED | IRQF_PLAIN, name, NULL)
#define SIXTH(a, b, c, d, e, f, ...) f
#define request_irq(...) \
	SIXTH(__VA_ARGS__, (request_irq), 0, request_plain_irq, 0)(__VA_ARGS__)

#endif
