/* SPDX-License-Identifier: MIT */
/* initcall_timeout=. The stuck thread itself panics, so its own stack is shown. */
#ifndef KERNEL_WATCHDOG_H
#define KERNEL_WATCHDOG_H

#include <kernel/kernel.h>

/* NULL when the initcall has returned. */
void watchdog_watch(initcall_t fn);
/* The counter value by which this thread has to be looked at; called masked. */
u64 watchdog_deadline(void);
/* Called masked, and with no lock. @where is NULL for the caller's own place. */
void watchdog_check(const struct bs_context *where);

#endif
