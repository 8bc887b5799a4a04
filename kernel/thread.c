// SPDX-License-Identifier: MIT
/* How threads begin and end. */
#include <boot/boot_info.h>
#include <initcalls/levels.h>
#include <kernel/arch.h>
#include <kernel/mm.h>
#include <kernel/sched.h>
#include <kernel/tracing/tracing.h>

static struct task_struct init_task;

static notrace void name_thread(struct task_struct *task, u32 pid,
				const char *name, char *stack)
{
	task->pid = pid;
	bs_copy_text(task->name, sizeof(task->name), name);
	task->stack_start = (unsigned long)stack;
	bs_init_thread(traced_thread(task), pid, name, stack,
		       THREAD_STACK_SIZE);
}

notrace struct bs_thread *__init sched_boot_thread(void)
{
	name_thread(&init_task, INIT_PID, "init", boot_stack_start);
	cpus->running = &init_task;
	return traced_thread(&init_task);
}

notrace void __init sched_adopt_boot_thread(void)
{
	memset(cpus->trace, 0, sizeof(cpus->trace));
	bs_add_cpu(traced_cpu(cpus), sched_boot_thread());
	bs_use_cpu(traced_cpu(cpus));
	init_task.cpu = cpus;
	init_task.bound = true;
	cpus->current = &init_task;
	cpus->online = true;
}

static struct task_struct *thread_alloc(u32 pid, const char *name)
{
	struct task_struct *task = alloc_pages(sizeof(*task));
	char *stack = task ? alloc_stack() : NULL;

	if (!stack) {
		if (task)
			free_pages(task, sizeof(*task));
		return NULL;
	}
	memset(&task->next, 0,
	       sizeof(*task) - offsetof(struct task_struct, next));
	name_thread(task, pid, name, stack);
	task->sp = arch_thread_stack(task->stack_start + THREAD_STACK_SIZE);
	task->state = TASK_READY;
	return task;
}

void thread_free(struct task_struct *task)
{
	note_thread_stack(task);
	forget_thread(task->pid);
	free_stack((void *)task->stack_start);
	free_pages(task, sizeof(*task));
}

int sched_create_idle(struct cpu *cpu)
{
	cpu->idle = thread_alloc(0, "<idle>");
	if (!cpu->idle)
		return -ENOMEM;
	cpu->idle->cpu = cpu;
	cpu->idle->bound = true;
	return 0;
}

void __init sched_init(void)
{
	cpus->hw_id = boot_info.cpu_ids[0];
	if (sched_create_idle(cpus))
		panic("too little memory for the idle thread");
	sched_add(&init_task);
}

notrace void thread_main(void)
{
	struct task_struct *task = this_cpu()->current;

	sched_first_run();
	if (!task->fn)
		sched_idle();
	sched_exit(task->fn(task->data));
}

void kthread_exit(long result)
{
	sched_exit((int)result);
}

void kthread_complete_and_exit(struct completion *done, long result)
{
	if (done)
		complete(done);
	kthread_exit(result);
}

bool kthread_should_stop(void)
{
	return READ_ONCE(current_task()->stop);
}

int kthread_stop(struct task_struct *task)
{
	struct stop_request request = { __COMPLETION("kthread_stop"), -ESRCH };

	if (sched_ask_to_stop(task, &request))
		wait_for_completion(&request.stopped);
	return request.result;
}

struct task_struct *kthread_run(int (*fn)(void *data), void *data,
				const char *fmt, ...)
{
	static u32 last_pid = INIT_PID;
	char name[BS_NAME_SIZE];
	struct task_struct *task;
	va_list args;

	va_start(args, fmt);
	vsnprintf(name, sizeof(name), fmt, args);
	va_end(args);
	task = thread_alloc(__atomic_add_fetch(&last_pid, 1, __ATOMIC_RELAXED),
			    name);
	if (!task)
		return ERR_PTR(-ENOMEM);
	pr_debug("%s is thread %u\n", name, task->pid);
	follow_thread(task->pid);
	task->fn = fn;
	task->data = data;
	task->cpu = &cpus[smp_processor_id()];
	sched_add(task);
	return task;
}
