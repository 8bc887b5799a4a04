/* SPDX-License-Identifier: MIT */
/*
 * For code that is about to be freed. Each of these drops what would still call
 * into it, warns of that, and waits for what is running.
 */
#ifndef KERNEL_LEFTOVERS_H
#define KERNEL_LEFTOVERS_H

#include <kernel/kernel.h>

struct code_range {
	const char *owner;
	unsigned long start, size;
};

#define is_within(range, pointer) \
	((unsigned long)(pointer) - (range)->start < (range)->size)

void drop_irqs_in(const struct code_range *range);
void drop_timers_in(const struct code_range *range);
void drop_work_in(const struct code_range *range);
void drop_pci_drivers_in(const struct code_range *range);

#endif
