// SPDX-License-Identifier: MIT
/* Ends the run in the way that fault= names. */
#include <bootscope.h>
#include <bootscope/trace.h>
#include <kernel/console.h>
#include <kernel/cpu.h>
#include <kernel/irq.h>
#include <kernel/sched.h>

#define opaque __attribute__((__noipa__))
#define KNOWN_VALUE ((unsigned long)0x1badc0de5eed)

static const char *fault = "";
/* Of 32-bit addresses, only a guard's are sure not to be mapped. */
static int *volatile wild = NARROW_WORDS ?
				    (int *)boot_guard_start :
				    (int *)(0x7ffUL << (8 * sizeof(long) - 24));
static int *volatile null;
static volatile size_t too_many = 40, huge = 3 * 65536;
static volatile bool ready;

static bool is(const char *name)
{
	return !strcmp(fault, name);
}

static int __init set_fault(char *name)
{
	fault = name;
	if (is("early"))
		panic("before the console");
	if (is("early_reset"))
		arch_reset();
	if (is("early_trap"))
		__builtin_trap();
	return 1;
}
__setup("fault=", set_fault);

static void smash_stack(void)
{
	char small[16];

	memset(small, 'x', too_many);
	pr_info("%.4s\n", small);
}

static opaque void trap_with(unsigned long value)
{
	__asm__ volatile("" : : "r"(value));
	__builtin_trap();
}

static opaque int recurse(int depth)
{
	volatile char pad[100];

	pad[0] = depth;
	return ready ? 0 : recurse(depth + 1) + pad[0];
}

/* Leaves too little stack for an interrupt, or for a switch to another thread. */
static opaque void fill_stack(bool sleep)
{
	unsigned long flags = bs_irq_save();
	unsigned long left = (unsigned long)__builtin_frame_address(0) -
			     this_cpu()->running->stack_start;
	volatile char array[left - (sleep ? 700 : 200)];

	array[0] = 1;
	bs_irq_restore(flags);
	while (!ready)
		if (sleep)
			msleep(0);
	too_many = (u8)array[0];
}

static opaque int leap(void)
{
	volatile char array[huge];

	array[0] = 1;
	return array[0];
}

static int recurse_in_thread(void *unused)
{
	return recurse(0);
}

static opaque bool device_ready(void)
{
	return ready;
}

static opaque void poll_device(void)
{
	while (!device_ready())
		udelay(100);
}

static opaque int sleep_for_ever(void *unused)
{
	while (!ready)
		msleep(100000);
	return 0;
}

static int poll_in_thread(void *unused)
{
	irq_save();
	poll_device();
	return 0;
}

static void bad_handler(void)
{
	too_many = *null;
}

static void dead_putc(char c)
{
	while (!ready)
		;
}

static void broken_putc(char c)
{
	*null = (u8)c;
}

/* A record whose format has since been overwritten. */
static void poison_message(void)
{
	static struct bs_message_site site = { .origin = "poison",
					       .format = "%d" };

	bs_message2(&site, 1, 2);
	site.format = (const char *)wild;
}

static notrace void slow_write(struct bs_out *out, const char *text,
			       size_t size)
{
	if (memchr(text, '\n', size))
		mdelay(5);
}

static int go_wrong(void)
{
	trace_printk("about to go wrong: %s\n", fault);
	pr_info("the last words\n");
	if (is("dump"))
		poison_message();
	if (is("dead_console"))
		console->putc = dead_putc;
	if (is("broken_console"))
		console->putc = broken_putc;
	if (is("panic") || is("dump") || is("dead_console") ||
	    is("broken_console"))
		panic("as asked: %d", 42);
	if (is("trap"))
		trap_with(KNOWN_VALUE);
	if (is("address"))
		return *wild;
	if (is("null"))
		return *null;
	if (is("locked"))
		pr_info("%s\n", (char *)wild);
	if (is("canary"))
		smash_stack();
	if (is("overflow"))
		recurse(0);
	if (is("full") || is("full_sleep"))
		fill_stack(is("full_sleep"));
	if (is("leap"))
		leap();
	if (is("thread_overflow"))
		kthread_run(recurse_in_thread, NULL, "deep");
	if (is("interrupt"))
		request_irq(IRQ_TIMER, bad_handler, "bad");
	if (is("masked"))
		irq_save();
	if (is("masked") && num_online_cpus() > 1)
		kthread_run(poll_in_thread, NULL, "poller");
	if (is("hang") || is("masked") || is("interrupt"))
		poll_device();
	if (is("sleep") || is("thread_overflow"))
		sleep_for_ever(NULL);
	if (is("nap"))
		msleep(400000);
	if (is("long_dump"))
		bs_dump_text(&(struct bs_out){ .write = slow_write });
	if (is("reset"))
		arch_reset();
	return 0;
}

static int __init faults_init(void)
{
	return go_wrong();
}
device_initcall(faults_init);
