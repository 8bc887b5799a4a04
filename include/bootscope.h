/* SPDX-License-Identifier: MIT */
/* What code in the kernel, a user's APP included, can use. The names are Linux's. */
#ifndef BOOTSCOPE_H
#define BOOTSCOPE_H

#include <bootscope/errno.h>
#include <bootscope/sites.h>
#include <lib/base.h>

#define notrace BS_NOTRACE
#define __noclone __attribute__((__noclone__))
#define __maybe_unused __attribute__((__unused__))

/* Freed after the last boot level. */
#define __init __section(".init.text")
#define __initdata __section(".init.data")
#define __initconst __section(".init.rodata")

/* An object in a table that linker/sections.h gathers, in source order. */
#define TABLE_ENTRY(type, table, name)                          \
	static type name __used __attribute__((__no_reorder__)) \
	__aligned(__alignof__(type)) __section(".table." #table)

/* Initcalls. initcalls/levels.h says what each level may rely on. */

typedef int (*initcall_t)(void);

#define __initcall_in(level, fn)                         \
	TABLE_ENTRY(const initcall_t, initcalls_##level, \
		    __initcall_##level##_##fn) = fn

#define console_initcall(fn) __initcall_in(console, fn)
#define security_initcall(fn) __initcall_in(security, fn)
#define early_initcall(fn) __initcall_in(early, fn)
#define pure_initcall(fn) __initcall_in(pure, fn)
#define core_initcall(fn) __initcall_in(core, fn)
#define postcore_initcall(fn) __initcall_in(postcore, fn)
#define arch_initcall(fn) __initcall_in(arch, fn)
#define subsys_initcall(fn) __initcall_in(subsys, fn)
#define fs_initcall(fn) __initcall_in(fs, fn)
#define rootfs_initcall(fn) __initcall_in(rootfs, fn)
#define device_initcall(fn) __initcall_in(device, fn)
#define late_initcall(fn) __initcall_in(late, fn)

/* Boot parameters. @fn gets what follows @text, and returns 0 to refuse it. */

struct kernel_param {
	const char *name;
	int (*set)(char *value);
	bool early;
};

#define __setup(text, fn)                              \
	TABLE_ENTRY(const struct kernel_param, params, \
		    __setup_##fn) = { text, fn, false }

/* Messages. There is one log level. */

#define KERN_EMERG ""
#define KERN_CRIT ""
#define KERN_ERR ""
#define KERN_WARNING ""
#define KERN_NOTICE ""
#define KERN_INFO ""
#define KERN_DEBUG ""
#define KERN_CONT "\001" /* goes on with a line that has not ended */

#ifndef pr_fmt
#define pr_fmt(fmt) fmt
#endif

int __printf(1, 2) printk(const char *fmt, ...);
#define pr_info(fmt, ...) printk(pr_fmt(fmt), ##__VA_ARGS__)
#define pr_err pr_info
#define pr_warn pr_info
#define pr_notice pr_info
#define pr_cont(fmt, ...) printk(KERN_CONT fmt, ##__VA_ARGS__)
#define pr_debug_cls(class, fmt, ...) \
	BS_DEBUG(class, NULL, pr_fmt(fmt), ##__VA_ARGS__)
#define pr_debug(fmt, ...) pr_debug_cls(BS_NO_CLASS, fmt, ##__VA_ARGS__)
#define DECLARE_DYNDBG_CLASSMAP(var, type, base, ...) \
	BS_CLASS_MAP(var, base, __VA_ARGS__)

void __noreturn __printf(1, 2) panic(const char *fmt, ...);
void dump_stack(void);

/* Tracing */

#define trace_printk bs_printk
#define TRACE_EVENT BS_EVENT
#define trace_event bs_event

static __always_inline void tracing_on(void)
{
	bs_set_recording(true);
}

static __always_inline void tracing_off(void)
{
	bs_set_recording(false);
}

/* Error pointers */

#define MAX_ERRNO 4095

static __always_inline void *ERR_PTR(long error)
{
	return (void *)error;
}

static __always_inline long PTR_ERR(const void *pointer)
{
	return (long)pointer;
}

static __always_inline bool IS_ERR(const void *pointer)
{
	return (unsigned long)pointer >= (unsigned long)-MAX_ERRNO;
}

static __always_inline bool IS_ERR_OR_NULL(const void *pointer)
{
	return !pointer || IS_ERR(pointer);
}

/* Time and interrupts */

u64 ktime_get_ns(void);
void udelay(unsigned long usecs);
void mdelay(unsigned long msecs);
void msleep(unsigned int msecs);

unsigned long irq_save(void);
void local_irq_restore(unsigned long flags);
#define local_irq_save(flags) ((flags) = irq_save())

/* Memory */

typedef unsigned int gfp_t;
#define GFP_KERNEL 0U
#define GFP_ATOMIC 0U
#define __GFP_ZERO 1U

void *kmalloc(size_t size, gfp_t flags);
#define kzalloc(size, flags) kmalloc(size, (flags) | __GFP_ZERO)
void kfree(const void *object);

/* Threads */

struct task_struct;

struct task_struct *__printf(3, 4)
	kthread_run(int (*fn)(void *data), void *data, const char *name, ...);
void __noreturn kthread_exit(long result);
void schedule(void);
unsigned int smp_processor_id(void);
unsigned int num_online_cpus(void);

/* Strings; memcpy() and its kin are in lib/base.h. */

void *memchr(const void *bytes, int c, size_t size);
size_t strlen(const char *s);
size_t strnlen(const char *s, size_t limit);
int strcmp(const char *a, const char *b);
int strncmp(const char *a, const char *b, size_t limit);
char *strchr(const char *s, int c);
char *strcpy(char *to, const char *from);
int __printf(3, 4) snprintf(char *buffer, size_t size, const char *fmt, ...);
int vsnprintf(char *buffer, size_t size, const char *fmt, va_list args);

/* The build sets this for a file that has other uses for these names. */
#ifndef BOOTSCOPE_NO_DRIVER_NAMES
#include <bootscope/driver.h>
#endif

#endif
