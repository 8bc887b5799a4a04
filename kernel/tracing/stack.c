// SPDX-License-Identifier: MIT
/* The stack tracer's parameters and files, and each initcall's and thread's peak. */
#include <boot/params.h>
#include <initcalls/levels.h>
#include <kernel/console.h>
#include <kernel/sched.h>
#include <kernel/tracing/tracing.h>

#define MAX_PEAKS 1024

static struct peak {
	initcall_t initcall; /* or else: */
	u32 pid, bytes;
	u8 cpu;
	char name[BS_NAME_SIZE];
} peaks[MAX_PEAKS] __section(".noinit");
static unsigned int nr_peaks;
static u64 budget;

static notrace struct peak *new_peak(void)
{
	unsigned int index = __atomic_fetch_add(&nr_peaks, 1, __ATOMIC_RELAXED);

	return index < MAX_PEAKS ? &peaks[index] : NULL;
}

notrace void note_initcall_stack(initcall_t fn, unsigned long bytes)
{
	struct peak *peak = new_peak();

	if (peak)
		*peak = (struct peak){ .initcall = fn, .bytes = bytes };
}

static notrace struct peak thread_peak(const struct task_struct *task)
{
	struct peak peak = { .pid = task->pid,
			     .bytes = bs_thread_stack_peak(traced_thread(task)),
			     .cpu = task->cpu->id };

	memcpy(peak.name, task->name, sizeof(peak.name));
	return peak;
}

notrace void note_thread_stack(const struct task_struct *task)
{
	struct peak *peak = bs_thread_stack_peak(traced_thread(task)) ?
				    new_peak() :
				    NULL;

	if (peak)
		*peak = thread_peak(task);
}

static void show_peak(struct bs_out *out, const struct peak *peak)
{
	bs_printf(out, "%8u %7u  ", peak->bytes, THREAD_STACK_SIZE);
	if (peak->initcall)
		bs_printf(out, "initcall %ps\n", peak->initcall);
	else if (peak->pid)
		bs_printf(out, "thread %s-%u\n", peak->name, peak->pid);
	else
		bs_printf(out, "thread %s/%u\n", peak->name, peak->cpu);
}

static void show_live_thread(const struct task_struct *task, void *out)
{
	struct peak peak = thread_peak(task);

	show_peak(out, &peak);
}

static void show_peaks(const struct file *file, struct bs_out *out)
{
	unsigned int count = READ_ONCE(nr_peaks);

	bs_printf(out, "#   PEAK   STACK  USED BY\n");
	for (unsigned int i = 0; i < count && i < MAX_PEAKS; i++)
		show_peak(out, &peaks[i]);
	if (count > MAX_PEAKS)
		bs_printf(out, "# and %u more, beyond the %d that are kept\n",
			  count - MAX_PEAKS, MAX_PEAKS);
	for_each_task(show_live_thread, out);
}
DEFINE_FILE(stack_peaks, TRACING, .show = show_peaks);

void show_stack_report(struct bs_out *out)
{
	bs_show_deepest_stack(out);
	show_peaks(NULL, out);
}

void check_stack_budget(void)
{
	if (!budget || bs_stack_peak() <= budget)
		return;
	irq_save();
	smp_halt_others();
	console_enter_panic();
	pr_err("stack_budget=%llu exceeded: %lu bytes, by this path\n", budget,
	       bs_stack_peak());
	bs_show_deepest_stack(&console_out);
	arch_power_off(true);
}

static int __init set_stacktrace(char *value)
{
	bool on = bs_stack_tracer_on();

	param_flag(value, &on);
	bs_set_stack_tracer(on);
	return 1;
}
early_setup("stacktrace", set_stacktrace);

static int __init set_stack_budget(char *value)
{
	if (!parse_size(value, &budget)) {
		budget = 0;
		return param_warn(
			"it takes a size in bytes, such as 4096 or 8K");
	}
	bs_set_stack_tracer(true);
	return 1;
}
early_setup("stack_budget=", set_stack_budget);

static void show_trace(const struct file *file, struct bs_out *out)
{
	bs_show_deepest_stack(out);
}
DEFINE_FILE(stack_trace, TRACING, .show = show_trace);

NUMBER_FILE(stack_max_size, TRACING, SIZE_MAX, bs_stack_max(),
	    bs_set_stack_max(value));
NUMBER_FILE(stack_tracer_enabled, "/proc/sys/kernel", 1, bs_stack_tracer_on(),
	    bs_set_stack_tracer(value));
