/* SPDX-License-Identifier: MIT */
#ifndef KERNEL_IRQ_H
#define KERNEL_IRQ_H

#include <kernel/kernel.h>

/* Devices keep their controller's own numbers, which are all below these. */
#define IRQ_TIMER 0x10000U
#define IRQ_IPI 0x10001U
#define NO_IRQ 0x10002U

void irq_dispatch(unsigned int irq);
void irq_init(void);

/* For the released request_irq(), whose handler takes and returns nothing. */
#define IRQF_PLAIN BIT(30)

#endif
