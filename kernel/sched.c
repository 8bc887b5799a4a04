// SPDX-License-Identifier: MIT
/*
 * Round robin over one list of threads. Its lock is held across a switch and
 * released by the thread switched to, so no CPU picks a thread that is still
 * on its way out of another.
 */
#include <initcalls/levels.h>
#include <kernel/arch.h>
#include <kernel/mm.h>
#include <kernel/sched.h>
#include <kernel/time.h>
#include <kernel/watchdog.h>

#define SLICE_NS (4 * NSEC_PER_MSEC)
#define LONGEST_IDLE_NS NSEC_PER_SEC

/* A whole graph has these even while they are off: the tool needs them, and no text shows them. */
#define SCHED_EVENT(name, fmt)                                                 \
	TRACE_EVENT(sched, name, fmt);                                         \
	static struct bs_message_site quiet_##name = { "." #name,              \
						       bs_format_##name, true, \
						       false, 0 }
#define sched_event(name, ...)                                                \
	do {                                                                  \
		trace_event(name, __VA_ARGS__);                               \
		if ((!bs_key_##name || bs_site_##name.gate & BS_GATE_SHUT) && \
		    bs_graphs_all_calls())                                    \
			BS_RECORD(&quiet_##name, __VA_ARGS__);                \
	} while (0)

SCHED_EVENT(
	sched_switch,
	"prev_comm=%s prev_pid=%u prev_state=%c ==> next_comm=%s next_pid=%u");
SCHED_EVENT(sched_wakeup, "comm=%s pid=%u target_cpu=%03u");
SCHED_EVENT(sched_wait, "kind=%s name=%s owner_pid=%u");
SCHED_EVENT(sched_waited, "kind=%s name=%s woken_by=%s waker_pid=%u");
TRACE_EVENT(sched, sched_process_exit, "comm=%s pid=%u");

static struct task_struct *tasks; /* the one that has waited longest is first */
static struct task_struct *dead;
static struct spinlock lock;

static __always_inline void unlink_task(struct task_struct *task)
{
	struct task_struct **link = &tasks;

	while (*link != task)
		link = &(*link)->next;
	*link = task->next;
}

static __always_inline void append_task(struct task_struct *task)
{
	struct task_struct **link = &tasks;

	while (*link)
		link = &(*link)->next;
	task->next = NULL;
	*link = task;
}

static __always_inline bool may_run(const struct task_struct *task,
				    const struct cpu *cpu)
{
	return !task->bound || task->cpu == cpu;
}

static void request_switch(struct cpu *cpu)
{
	WRITE_ONCE(cpu->need_resched, true);
	if (cpu != this_cpu())
		arch_send_ipi(cpu);
}

static void make_ready(struct task_struct *task, bool preempt)
{
	struct cpu *target = task->cpu;

	task->state = TASK_READY;
	for_each_cpu(cpu) {
		if (cpu->current == cpu->idle && !cpu->need_resched &&
		    may_run(task, cpu)) {
			target = cpu;
			preempt = true;
			if (cpu == task->cpu)
				break;
		}
	}
	sched_event(sched_wakeup, task->name, task->pid, target->id);
	if (preempt)
		request_switch(target);
}

/* A sleeper is woken by the CPU that it went to sleep on. */
static void set_timer(struct cpu *cpu)
{
	u64 when = cpu->slice_end;

	for (struct task_struct *task = tasks; task; task = task->next)
		if (task->state == TASK_WAITING && task->cpu == cpu)
			when = min(when, task->wake_at);
	arch_timer_set(when);
}

static __always_inline void begin_slice(struct cpu *cpu)
{
	cpu->slice_end = bs_counter() + ns_to_ticks(cpu->current == cpu->idle ?
							    LONGEST_IDLE_NS :
							    SLICE_NS);
}

static struct task_struct *pick_next(struct cpu *cpu)
{
	struct task_struct *prev = cpu->current, *next;

	if (prev != cpu->idle) {
		unlink_task(prev);
		if (prev->state != TASK_DEAD)
			append_task(prev);
	}
	if (prev->state == TASK_RUNNING)
		prev->state = TASK_READY;
	for (next = tasks; next; next = next->next)
		if (next->state == TASK_READY && may_run(next, cpu))
			return next;
	return cpu->idle;
}

static __always_inline void finish_switch(void)
{
	if (dead)
		thread_free(dead);
	dead = NULL;
}

static outlives_canary void switch_thread(void)
{
	struct cpu *cpu = this_cpu();
	struct task_struct *prev = cpu->current, *next = pick_next(cpu);

	next->state = TASK_RUNNING;
	next->cpu = cpu;
	cpu->current = next;
	cpu->need_resched = false;
	begin_slice(cpu);
	set_timer(cpu);
	if (next == prev)
		return;

	/* Another CPU may be idle while this one puts a thread aside. */
	if (prev->state == TASK_READY && prev != cpu->idle)
		make_ready(prev, false);
	sched_event(sched_switch, prev->name, prev->pid, "RRSX"[prev->state],
		    next -> name, next -> pid);
	if (prev->state == TASK_DEAD) {
		dead = prev;
		bs_exit_thread();
	}
	/* An overflow has to show while this is still the current thread. */
	(void)READ_ONCE(((char *)__builtin_frame_address(0))[-STACK_PROBE]);
	see_new_guards(cpu);
	bs_context_here(&prev->context);
	cpu->running = next;
	bs_switch(traced_thread(next));
	arch_switch(&prev->sp, next->sp);
	finish_switch();
}

outlives_canary void schedule(void)
{
	unsigned long flags = lock_irqsave(&lock);

	switch_thread();
	unlock_irqrestore(&lock, flags);
}

void sched_tick(void)
{
	unsigned long flags = lock_irqsave(&lock);
	struct cpu *cpu = this_cpu();
	u64 now = bs_counter();

	for (struct task_struct *task = tasks; task; task = task->next)
		if (task->state == TASK_WAITING && task->cpu == cpu &&
		    task->wake_at <= now)
			make_ready(task, true);
	if (now >= cpu->slice_end) {
		for (struct task_struct *task = tasks; task; task = task->next)
			cpu->need_resched |= task->state == TASK_READY &&
					     may_run(task, cpu);
		begin_slice(cpu);
	}
	set_timer(cpu);
	unlock_irqrestore(&lock, flags);
}

static __always_inline void wake(struct task_struct *task)
{
	const struct task_struct *waker = this_cpu()->running;

	task->woken_by = waker->in_irq ? "interrupt" : "thread";
	task->waker = waker->in_irq ? 0 : waker->pid;
	make_ready(task, true);
}

void wait_for(struct wait_queue_head *queue, unsigned int ticket,
	      u64 timeout_ns)
{
	const char *kind = queue ? queue->kind : "sleep";
	const char *name = queue ? queue->name + (*queue->name == '&') :
				   "timer";
	unsigned long flags = lock_irqsave(&lock);
	struct task_struct *task = this_cpu()->current;
	u64 until = timeout_ns == FOREVER ?
			    FOREVER :
			    bs_counter() + ns_to_ticks(timeout_ns) + 1;

	while (!queue || (queue->wakeups == ticket && !task->kicked)) {
		sched_event(sched_wait, kind, name, queue ? queue->owner : 0);
		task->state = TASK_WAITING;
		task->is_in_wait = true;
		task->waits_on = queue;
		task->wake_at = min(until, watchdog_deadline());
		task->woken_by = "timeout";
		task->waker = 0;
		switch_thread();
		sched_event(sched_waited, kind, name, task->woken_by,
			    task->waker);
		if (task->wake_at == until || bs_counter() < task->wake_at)
			break;
		/* Woken for the watchdog, which may since have been put off. */
		unlock_irqrestore(&lock, bs_irq_save());
		watchdog_check(NULL);
		lock_irqsave(&lock);
	}
	task->is_in_wait = false;
	task->kicked &= !queue;
	unlock_irqrestore(&lock, flags);
}

void wake_up(struct wait_queue_head *queue)
{
	unsigned long flags = lock_irqsave(&lock);

	__atomic_store_n(&queue->wakeups, queue->wakeups + 1, __ATOMIC_RELEASE);
	for (struct task_struct *task = tasks; task; task = task->next)
		if (task->state == TASK_WAITING && task->waits_on == queue)
			wake(task);
	unlock_irqrestore(&lock, flags);
}

bool sched_ask_to_stop(struct task_struct *task, struct stop_request *request)
{
	unsigned long flags = lock_irqsave(&lock);
	struct task_struct *live = tasks;

	while (live && (live != task || live->exiting))
		live = live->next;
	if (live) {
		WRITE_ONCE(task->stop, request);
		task->kicked = true;
		if (task->state == TASK_WAITING && task->waits_on)
			wake(task);
	}
	unlock_irqrestore(&lock, flags);
	return live;
}

void msleep(unsigned int msecs)
{
	wait_for(NULL, 0, msecs * NSEC_PER_MSEC);
}

void sched_add(struct task_struct *task)
{
	unsigned long flags = lock_irqsave(&lock);

	append_task(task);
	if (task->state != TASK_RUNNING)
		make_ready(task, false);
	unlock_irqrestore(&lock, flags);
}

notrace void sched_first_run(void)
{
	finish_switch();
	unlock_irqrestore(&lock, bs_irq_save());
	arch_irq_enable();
}

notrace void sched_exit(int result)
{
	struct task_struct *task;

	lock_irqsave(&lock);
	task = this_cpu()->current;
	task->exiting = true;
	if (task->stop) {
		unlock_irqrestore(&lock, bs_irq_save());
		task->stop->result = result;
		complete(&task->stop->stopped);
		lock_irqsave(&lock);
	}
	trace_event(sched_process_exit, task->name, task->pid);
	task->state = TASK_DEAD;
	switch_thread();
	__builtin_unreachable();
}

notrace void sched_idle(void)
{
	for (;;) {
		bs_irq_save();
		if (READ_ONCE(this_cpu()->need_resched))
			schedule();
		else
			arch_idle();
	}
}

void for_each_task(void (*visit)(const struct task_struct *task, void *arg),
		   void *arg)
{
	/* After a panic, a CPU may have been stopped with the lock held. */
	unsigned long flags = smp_halted() ? irq_save() : lock_irqsave(&lock);

	for (struct task_struct *task = tasks; task; task = task->next)
		visit(task, arg);
	for_each_cpu(cpu)
		if (cpu->idle)
			visit(cpu->idle, arg);
	unlock_irqrestore(&lock, flags);
}
