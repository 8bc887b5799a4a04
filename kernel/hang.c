// SPDX-License-Identifier: MIT
/* What each thread was doing when the watchdog gave up. */
#include <kernel/sched.h>

#define LONGEST_CYCLE 64

struct search {
	u32 pid;
	const struct task_struct *found;
};

static void match_pid(const struct task_struct *task, void *arg)
{
	struct search *search = arg;

	if (task->pid == search->pid)
		search->found = task;
}

/* The watchdog wakes the thread that it is about to report. */
static __always_inline const struct wait_queue_head *awaited_by(
	const struct task_struct *task)
{
	return task->is_in_wait ? task->waits_on : NULL;
}

/* Of the mutex that @task waits for, or NULL. */
static const struct task_struct *holder_for(const struct task_struct *task)
{
	struct search search = { awaited_by(task) ? awaited_by(task)->owner : 0,
				 NULL };

	if (search.pid)
		for_each_task(match_pid, &search);
	return search.found;
}

static void show_wait(struct bs_out *out, const struct task_struct *task)
{
	const struct wait_queue_head *queue = awaited_by(task);
	const struct task_struct *holder = holder_for(task);

	bs_printf(out, "%s-%u ", task->name, task->pid);
	if (queue)
		bs_printf(out, "waits for the %s %s", queue->kind,
			  queue->name + (*queue->name == '&'));
	else if (task->is_in_wait)
		bs_printf(out, "sleeps");
	else
		bs_printf(out, task->state == TASK_READY ? "is ready" : "runs");
	if (holder)
		bs_printf(out, ", which %s-%u holds", holder->name,
			  holder->pid);
	else if (queue && queue->owner)
		bs_printf(out, ", which thread %u held when it ended",
			  queue->owner);
	bs_printf(out, "\n");
}

static void show_thread(const struct task_struct *task, void *out)
{
	if (!task->pid)
		return;
	bs_printf(out, "Thread ");
	show_wait(out, task);
	if (task->state != TASK_RUNNING && task->context.pc)
		bs_show_thread_backtrace(out, traced_thread(task),
					 &task->context);
}

/* Each cycle is shown from its lowest pid. */
static void show_cycle(const struct task_struct *first, void *out)
{
	const struct task_struct *task = holder_for(first);

	for (int left = LONGEST_CYCLE; left && task && task->pid > first->pid;
	     left--)
		task = holder_for(task);
	if (task != first)
		return;
	bs_printf(out, "Deadlock:\n");
	do {
		bs_printf(out, " ");
		show_wait(out, task);
	} while ((task = holder_for(task)) != first);
}

void show_threads(struct bs_out *out)
{
	for_each_task(show_thread, out);
	for_each_task(show_cycle, out);
}
