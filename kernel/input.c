// SPDX-License-Identifier: MIT
/* Console input. The interrupt only wakes the reader, which does the rest. */
#include <kernel/console.h>
#include <kernel/sched.h>

#define CTRL_C 3
#define POLL_NS (10 * NSEC_PER_MSEC)

static char typed[4096];
static size_t nr_typed;
static DECLARE_WAIT_QUEUE_HEAD(readers);
static bool has_irq;

static irqreturn_t console_irq(int irq, void *unused)
{
	if (console->listen)
		console->listen(false);
	wake_up(&readers);
	return IRQ_HANDLED;
}

static int __init console_input_init(void)
{
	int error;

	console_settle();
	if (!console)
		return -ENODEV;
	error = request_irq(console->device.irq, console_irq, IRQF_SHARED,
			    console->device.name, NULL);
	has_irq = !error;
	return error;
}
postcore_initcall(console_input_init);

static void fetch(void)
{
	int c;

	while (console && nr_typed < sizeof(typed) &&
	       (c = console->getc()) >= 0)
		typed[nr_typed++] = (char)c;
}

static void drop(size_t count)
{
	nr_typed -= count;
	memmove(typed, typed + count, nr_typed);
}

int console_getc(void)
{
	int c;

	for (;;) {
		unsigned int ticket = wait_ticket(&readers);

		fetch();
		if (nr_typed)
			break;
		if (has_irq && console->listen)
			console->listen(true);
		wait_for(&readers, ticket, has_irq ? FOREVER : POLL_NS);
	}
	c = (u8)typed[0];
	drop(1);
	return c;
}

bool console_interrupted(void)
{
	char *found;

	fetch();
	found = memchr(typed, CTRL_C, nr_typed);
	if (found)
		drop(found + 1 - typed);
	return found;
}
