/* SPDX-License-Identifier: MIT */
#ifndef KERNEL_SCHED_H
#define KERNEL_SCHED_H

#include <bootscope/trace.h>
#include <kernel/cpu.h>

#define INIT_PID 1
#define FOREVER (~0ULL)

enum task_state { TASK_RUNNING, TASK_READY, TASK_WAITING, TASK_DEAD };

struct task_struct {
	u64 trace[BS_THREAD_SIZE / 8];
	struct task_struct *next;
	u32 pid;
	char name[BS_NAME_SIZE];
	unsigned long stack_start;
	bool in_irq;
	enum task_state state;
	unsigned long sp;
	struct bs_context context; /* from when it last left a CPU */
	struct cpu *cpu; /* where it last ran */
	bool bound; /* and the only place where it may */
	struct wait_queue_head *waits_on;
	u64 wake_at;
	const char *woken_by; /* "thread", "interrupt" or "timeout" */
	u32 waker; /* that thread's pid */
	unsigned int preempt_count;
	struct stop_request *stop; /* from kthread_stop() */
	bool is_in_wait, kicked, exiting;
	int error_number; /* errno */
	int (*fn)(void *data);
	void *data;
};

struct stop_request {
	struct completion stopped;
	int result;
};

static __always_inline struct task_struct *current_task(void)
{
	unsigned long flags = bs_irq_save();
	struct task_struct *task = this_cpu()->running;

	bs_irq_restore(flags);
	return task;
}

static __always_inline struct bs_thread *traced_thread(
	const struct task_struct *task)
{
	return (struct bs_thread *)task->trace;
}

/*
 * To wait for a condition, take a ticket, test the condition, then wait_for().
 * That returns at once if there was a wake_up() since the ticket was taken.
 */
static __always_inline unsigned int wait_ticket(
	const struct wait_queue_head *queue)
{
	return __atomic_load_n(&queue->wakeups, __ATOMIC_ACQUIRE);
}

void wait_for(struct wait_queue_head *queue, unsigned int ticket,
	      u64 timeout_ns);
/* Ends @task's wait on a queue, or its next one. False if it has ended itself. */
bool sched_ask_to_stop(struct task_struct *task, struct stop_request *request);

/* Starts its tracing state afresh. */
struct bs_thread *sched_boot_thread(void);
void sched_adopt_boot_thread(void);
void sched_init(void);
void sched_tick(void);
/* Gives @cpu a thread to run when there is no other. */
int sched_create_idle(struct cpu *cpu);
void __noreturn sched_idle(void);

/* For thread.c: lets a new thread run, and ends this one. */
void sched_add(struct task_struct *task);
void sched_first_run(void);
void __noreturn sched_exit(int result);
/* For sched.c: once nothing runs on the thread's stack any more. */
void thread_free(struct task_struct *task);

/* hang.c, once the other CPUs are halted: the other threads, and any deadlock. */
void show_threads(struct bs_out *out);

/* @visit runs with the scheduler locked. */
void for_each_task(void (*visit)(const struct task_struct *task, void *arg),
		   void *arg);

#endif
