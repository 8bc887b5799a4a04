// SPDX-License-Identifier: MIT
/*
 * The level table and the loop that runs it. The loop is not traced, so that in
 * a graph each initcall stands directly in its level.
 */
#include <boot/params.h>
#include <initcalls/initcalls.h>
#include <initcalls/levels.h>
#include <kernel/console.h>
#include <kernel/sched.h>
#include <kernel/tracing/tracing.h>
#include <kernel/watchdog.h>

#define DECLARE_LEVEL(name)                                 \
	extern const initcall_t initcalls_##name##_start[], \
		initcalls_##name##_end[];
#define LEVEL_ROW(name) \
	{ #name, initcalls_##name##_start, initcalls_##name##_end },

INITCALL_LEVELS(DECLARE_LEVEL)

static const struct level {
	const char *name;
	const initcall_t *start, *end;
} levels[] = { INITCALL_LEVELS(LEVEL_ROW) };

#define NR_LEVELS ARRAY_SIZE(levels)
#define MAX_BLACKLISTED 256
#define MAX_TIMED_INITCALLS 4096

TRACE_EVENT(initcall, initcall_level, "level=%s");
TRACE_EVENT(initcall, initcall_start, "func=%pS");
TRACE_EVENT(initcall, initcall_finish, "func=%pS ret=%d");

static struct bs_stage stages[NR_LEVELS] __persistent;
static struct bs_step steps[MAX_TIMED_INITCALLS] __persistent;
struct bs_boot boot_record __persistent;

static bool trace_bootlevel, initcall_debug;
flag_setup("trace_bootlevel", trace_bootlevel);
flag_setup("initcall_debug", initcall_debug);

static initcall_t blacklist[MAX_BLACKLISTED] __initdata;
static unsigned int nr_blacklisted __initdata;
static unsigned int traced_levels __initdata;
static bool only_traced_levels __initdata;

static void __init blacklist_by_name(struct bs_span name)
{
	bool found = false;

	/* The levels' tables lie one after another. */
	for (const initcall_t *fn = levels[0].start;
	     fn < levels[NR_LEVELS - 1].end; fn++) {
		const char *own = bs_function_name(*fn);

		if (!own || !bs_span_is(name, own))
			continue;
		found = true;
		if (nr_blacklisted < MAX_BLACKLISTED)
			blacklist[nr_blacklisted++] = *fn;
		else
			param_warn("at most %d initcalls can be skipped",
				   MAX_BLACKLISTED);
	}
	if (!found)
		param_warn("no initcall is called \"%.*s\"", BS_SPAN(name));
}

static int __init set_blacklist(char *list)
{
	struct bs_span name;

	bs_for_each_word(name, list)
		blacklist_by_name(name);
	return 1;
}
early_setup("initcall_blacklist=", set_blacklist);

static int __init set_traced_levels(char *list)
{
	struct bs_span name;

	bs_for_each_word(name, list) {
		unsigned int found = 0;

		for (unsigned int i = 0; i < NR_LEVELS; i++)
			found |= bs_glob(name, bs_span(levels[i].name)) << i;
		if (!found)
			param_warn("no boot level is called \"%.*s\"",
				   BS_SPAN(name));
		traced_levels |= found;
	}
	only_traced_levels = true;
	bs_pause_functions(true);
	return *list;
}
early_setup("ftrace_levels=", set_traced_levels);

static notrace bool __init is_blacklisted(initcall_t fn)
{
	for (unsigned int i = 0; i < nr_blacklisted; i++)
		if (blacklist[i] == fn)
			return true;
	return false;
}

/* The loop's own messages stay out of the trace, like the loop. */
#define report(...)                          \
	do {                                 \
		bool muted_ = bs_mute(true); \
                                             \
		printk(__VA_ARGS__);         \
		bs_mute(muted_);             \
	} while (0)

/* The watchdog, or a panic on another CPU, must not stop it between two halves. */
static __always_inline void end_step(struct bs_step *step)
{
	unsigned long flags = NARROW_WORDS ? bs_irq_save() : 0;

	step->end = bs_counter();
	if (NARROW_WORDS)
		bs_irq_restore(flags);
}

static outlives_canary notrace int do_one_initcall(initcall_t fn,
						   bool measure_stack)
{
	struct bs_step unlisted, *step = &unlisted;

	if (initcall_debug)
		report("calling  %pS @ %d\n", fn, INIT_PID);
	trace_event(initcall_start, fn);
	if (measure_stack)
		bs_stack_span();

	if (boot_record.nr_steps < MAX_TIMED_INITCALLS)
		step = &steps[boot_record.nr_steps];
	watchdog_watch(fn);
	*step = (struct bs_step){ .function = fn, .start = bs_counter() };
	/* It is counted only once it is whole, as the machine may stop anywhere. */
	barrier();
	boot_record.nr_steps += step != &unlisted;
	step->result = fn();
	end_step(step);
	watchdog_watch(NULL);

	if (measure_stack)
		note_initcall_stack(fn, bs_stack_span());
	trace_event(initcall_finish, fn, step->result);
	if (initcall_debug)
		report("initcall %pS returned %d after %llu usecs\n", fn,
		       step->result,
		       bs_ticks_to_ns(step->end - step->start) / NSEC_PER_USEC);
	return step->result;
}

notrace int do_module_initcall(initcall_t fn, const int *listed_result)
{
	unsigned int nr_steps = boot_record.nr_steps;
	int result = do_one_initcall(fn, false);

	if (nr_steps < boot_record.nr_steps)
		steps[nr_steps].function = bs_function_code(fn);
	if (listed_result && result == *listed_result)

		boot_record.nr_steps = nr_steps;
	return result;
}

static outlives_canary notrace void __init
do_initcall_level(const struct level *level)
{
	struct bs_stage *stage = &stages[boot_record.nr_stages];

	trace_event(initcall_level, level->name);
	bs_begin_stage(stage, level->name, trace_bootlevel);
	boot_record.nr_stages++;
	for (const initcall_t *fn = level->start; fn < level->end; fn++) {
		if (is_blacklisted(*fn)) {
			report("initcall %ps blacklisted\n", *fn);
			continue;
		}
		bs_stage_step(stage, *fn);
		do_one_initcall(*fn, bs_stack_tracer_on());
	}
	bs_end_stage(stage, trace_bootlevel);
}

outlives_canary notrace void __init do_initcalls(void)
{
	for (unsigned int i = 0; i < NR_LEVELS; i++) {
		bs_pause_functions(only_traced_levels &&
				   !(traced_levels & BIT(i)));
		do_initcall_level(&levels[i]);
	}
	bs_pause_functions(only_traced_levels);
}

void show_boot_levels(struct bs_out *out)
{
	if (trace_bootlevel)
		bs_show_stages(out, stages, boot_record.nr_stages);
}

notrace void __init begin_boot_record(void)
{
	boot_record = (struct bs_boot){ stages, steps, 0, 0, log_ring(true) };
	bs_set_boot(&boot_record);
}

static notrace bool __init is_old_record_sound(void)
{
	const initcall_t *fn = levels[0].start,
			 *end = levels[NR_LEVELS - 1].end;
	u64 time = 0;

	if (boot_record.nr_stages > NR_LEVELS ||
	    (boot_record.nr_steps && !boot_record.nr_stages) ||
	    boot_record.nr_steps > MAX_TIMED_INITCALLS)
		return false;
	for (unsigned int i = 0; i < boot_record.nr_stages; i++) {
		if (stages[i].name != levels[i].name || stages[i].start < time)
			return false;
		time = max(stages[i].start, stages[i].end);
	}
	time = 0;
	for (unsigned int i = 0; i < boot_record.nr_steps; i++) {
		while (fn < end && *fn != steps[i].function)
			fn++;
		if (fn++ == end || steps[i].start < time)
			return false;
		time = max(steps[i].start, steps[i].end);
	}
	return true;
}

notrace void __init check_old_boot_record(void)
{
	bool sound;

	/* Modules' initcalls follow the levels', and their code is gone. */
	while (boot_record.nr_steps - 1 < MAX_TIMED_INITCALLS &&
	       (const char *)steps[boot_record.nr_steps - 1].function >=
		       bs_image_end)
		boot_record.nr_steps--;
	sound = is_old_record_sound();
	boot_record = (struct bs_boot){ stages, steps,
					sound ? boot_record.nr_stages : 0,
					sound ? boot_record.nr_steps : 0,
					log_ring(false) };
}

void show_boot_progress(struct bs_out *out)
{
	unsigned int nr_stages = boot_record.nr_stages,
		     nr_steps = boot_record.nr_steps;

	if (nr_steps && !steps[nr_steps - 1].end && stages[nr_stages - 1].end)
		bs_printf(out, "In initcall %ps, under insmod\n",
			  steps[nr_steps - 1].function);
	else if (nr_steps && !steps[nr_steps - 1].end)
		bs_printf(out, "In initcall %ps, in the %s level\n",
			  steps[nr_steps - 1].function,
			  stages[nr_stages - 1].name);
	else if (nr_stages)
		bs_printf(out, "%s the %s level\n",
			  stages[nr_stages - 1].end ? "After" : "In",
			  stages[nr_stages - 1].name);
	else
		bs_printf(out, "Before the first level\n");
}
