// SPDX-License-Identifier: MIT
/* Calls that do not simply return, or whose tracer changes under them. */
#include <bootscope.h>
#include <bootscope/trace.h>
#include <trace/core/state.h>
#include <tests/jump.h>

#define opaque __attribute__((__noipa__))

static void *jump_buffer[5];
static struct bs_error error;
static const char *scene = "";

static opaque int f_leaf(int x)
{
	return x;
}

static opaque void f_throw(void)
{
	__builtin_longjmp(jump_buffer, 1);
}

static opaque int f_middle(void)
{
	f_throw();
	return 1;
}

static opaque int f_catch(bool call_again)
{
	if (!__builtin_setjmp(jump_buffer))
		return f_middle() + 1;
	return call_again ? f_leaf(5) + 1 : 7;
}

static opaque void f_quit(void)
{
	kthread_exit(0);
}

static opaque int f_thread(void *forever)
{
	while (forever)
		msleep(100000);
	f_quit();
	return 0;
}

static opaque int f_recurse(int depth)
{
	return depth ? f_recurse(depth - 1) + 1 : 0;
}

/* The calls above the sleep are detached, so each is closed by a long record. */
static opaque int f_dive(int depth)
{
	if (depth)
		return f_dive(depth - 1) + 1;
	msleep(1);
	f_throw();
	return 0;
}

static opaque int f_catch_deep(void)
{
	return __builtin_setjmp(jump_buffer) ? 3 : f_dive(249);
}

static opaque int f_change(int depth, const char *tracer)
{
	if (depth)
		return f_change(depth - 1, tracer) + 1;
	if (tracer)
		bs_set_tracer(tracer, &error);
	else
		tracing_off();
	return f_leaf(100);
}

/* Long enough for a record's short timestamp to wrap several times. */
static opaque int f_silence(void)
{
	unsigned int ms = (3ULL << BS_TIME_BITS) * 1000 / bs_state.hz;

	/* Not even an interrupt is recorded meanwhile. */
	msleep(ms);
	return (int)ms;
}

static opaque int f_flood(void)
{
	for (int i = 0; i < 5000; i++)
		f_leaf(i);
	return 9;
}

static int __init set_scene(char *name)
{
	scene = name;
	return 1;
}
__setup("scene=", set_scene);

static int __init flow_init(void)
{
	int result = 0;

	if (!strcmp(scene, "longjmp")) {
		result = f_catch(false) * 10 + f_catch(true);
	} else if (!strcmp(scene, "deep_longjmp")) {
		result = f_catch_deep();
	} else if (!strcmp(scene, "threads")) {
		kthread_run(f_thread, NULL, "quitter");
		kthread_run(f_thread, &result, "stayer");
		msleep(20);
	} else if (!strcmp(scene, "recurse")) {
		result = f_recurse(299);
	} else if (!strcmp(scene, "off")) {
		result = f_change(3, NULL);
	} else if (!strcmp(scene, "silence")) {
		result = f_silence() + f_leaf(0);
	} else if (!strcmp(scene, "flood")) {
		result = f_flood();
	} else {
		result = f_change(3, scene);
	}
	pr_info("result %d\n", result);
	return 0;
}
device_initcall(flow_init);
