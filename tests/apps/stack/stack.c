// SPDX-License-Identifier: MIT
/* Frames of known, different sizes; with in_irq, the deepest is an interrupt's. */
#include <kernel/irq.h>

#define opaque __attribute__((__noipa__))

/* @call runs in a frame with @size bytes of locals. */
#define FRAME(name, size, call)                                  \
	static opaque void name(void)                            \
	{                                                        \
		char locals[size];                               \
                                                                 \
		__asm__ volatile("" : : "r"(locals) : "memory"); \
		call;                                            \
		__asm__ volatile("" : : "r"(locals) : "memory"); \
	}

static bool in_irq, show;
static volatile bool waiting;

static opaque void k_bottom(void)
{
	if (show)
		dump_stack();
	waiting = false;
}

FRAME(k_handler, 3000, k_bottom())

static notrace void on_timer(void)
{
	if (waiting)
		k_handler();
}

/* A leaf, so that it has no frame record where it can do without. */
static opaque void k_spin(void)
{
	for (waiting = true; waiting;)
		;
}

static opaque void k_variadic(int count, ...)
{
	va_list args;

	va_start(args, count);
	va_arg(args, void (*)(void))();
	va_end(args);
}

FRAME(k_small, 100, k_variadic(1, in_irq ? k_spin : k_bottom))
FRAME(k_large, 20000, k_small())
FRAME(k_medium, 1000, k_large())
FRAME(k_in_thread, 5000, k_bottom())

static int k_thread(void *unused)
{
	k_in_thread();
	return 0;
}

static int __init set_scene(char *name)
{
	in_irq = strchr(name, 'i');
	show = strchr(name, 's');
	return 1;
}
__setup("scene=", set_scene);

static int __init k_init(void)
{
	request_irq(IRQ_TIMER, on_timer, "stack");
	k_medium();
	show = false;
	kthread_run(k_thread, NULL, "deep");
	msleep(10);
	return 0;
}
device_initcall(k_init);
