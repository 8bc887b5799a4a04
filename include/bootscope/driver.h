/* SPDX-License-Identifier: MIT */
/* The rest of <bootscope.h>: what a driver from Linux expects. */
#ifndef BOOTSCOPE_DRIVER_H
#define BOOTSCOPE_DRIVER_H

#include <stdio.h>
#include <string.h>
#include <sys/types.h>

#include <bootscope/device.h>
#include <bootscope/module.h>
#include <bootscope/pci.h>
#include <bootscope/sync.h>
#include <bootscope/work.h>

void *kmalloc_array(size_t count, size_t size, gfp_t flags);
#define kcalloc(count, size, flags) \
	kmalloc_array(count, size, (flags) | __GFP_ZERO)
void *krealloc(const void *old, size_t size, gfp_t flags);
#define kstrdup(s, flags) strdup(s)
ssize_t strscpy(char *to, const char *from, size_t size);

#define usleep_range(least, most) __wait_for(NULL, 0, (least)*NSEC_PER_USEC)
#define cpu_relax() barrier()

bool kthread_should_stop(void);
/* Waits for the thread to end, and gives its result. */
int kthread_stop(struct task_struct *task);
void __noreturn kthread_complete_and_exit(struct completion *done, long result);

/* @fmt may be NULL. */
void __printf(3, 4) __warn(const char *file, int line, const char *fmt, ...);

#define WARN(condition, ...)                                     \
	({                                                       \
		bool warns_ = (condition);                       \
                                                                 \
		if (unlikely(warns_))                            \
			__warn(__FILE__, __LINE__, __VA_ARGS__); \
		warns_;                                          \
	})
#define WARN_ONCE(condition, ...)                                 \
	({                                                        \
		static bool warned_;                              \
		bool holds_ = (condition);                        \
                                                                  \
		warned_ |= WARN(holds_ && !warned_, __VA_ARGS__); \
		holds_;                                           \
	})
#define WARN_ON(condition) WARN(condition, NULL)
#define WARN_ON_ONCE(condition) WARN_ONCE(condition, NULL)

#define BUG() panic("kernel BUG at %s:%d!", __FILE__, __LINE__)
#define BUG_ON(condition) (unlikely(condition) ? BUG() : (void)0)
#define BUILD_BUG_ON(condition) _Static_assert(!(condition), #condition)

#endif
