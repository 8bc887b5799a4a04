// SPDX-License-Identifier: MIT
#include <kernel/arch.h>
#include <kernel/fs/fs.h>
#include <kernel/irq.h>
#include <kernel/leftovers.h>
#include <kernel/sched.h>
#include <kernel/watchdog.h>

#define MAX_HANDLERS 64

TRACE_EVENT(irq, irq_handler_entry, "irq=%u name=%s");
TRACE_EVENT(irq, irq_handler_exit, "irq=%u ret=%s");

static notrace irqreturn_t handle_own(int irq, void *unused)
{
	if (irq == IRQ_TIMER)
		sched_tick();
	else
		smp_handle_ipi();
	return IRQ_HANDLED;
}

/* Slots are read without the lock. One is free when it has neither @run nor @users. */
static struct handler {
	unsigned int irq;
	irq_handler_t run;
	const char *name;
	void *data;
	bool shares, is_plain;
	unsigned int users;
	unsigned long counts[NR_CPUS];
} handlers[MAX_HANDLERS] = {
	{ .irq = IRQ_TIMER,
	  .run = handle_own,
	  .name = "timer",
	  .shares = true },
	{ .irq = IRQ_IPI, .run = handle_own, .name = "ipi" },
};
static struct handler *handlers_end = handlers + 2;
static DEFINE_SPINLOCK(lock);

#define for_each_slot(slot)                                                   \
	for (struct handler *slot = handlers; slot < READ_ONCE(handlers_end); \
	     slot++)

static struct handler *find_slot(unsigned int irq, bool shares)
{
	struct handler *free = handlers_end;

	for_each_slot(slot) {
		if (slot->run && slot->irq == irq && !(slot->shares && shares))
			return ERR_PTR(-EBUSY);
		if (!slot->run && !READ_ONCE(slot->users))
			free = slot;
	}
	return free < handlers + MAX_HANDLERS ? free : ERR_PTR(-ENOSPC);
}

int request_irq(unsigned int irq, irq_handler_t run, unsigned long options,
		const char *name, void *data)
{
	struct handler *slot;
	unsigned long flags;

	if (irq >= NO_IRQ)
		return -ENXIO;
	if (!run)
		return -EINVAL;
	flags = lock_irqsave(&lock);
	slot = find_slot(irq, options & IRQF_SHARED);
	if (!IS_ERR(slot)) {
		pr_debug("interrupt %u goes to %s\n", irq, name);
		slot->irq = irq;
		slot->name = name;
		slot->data = data;
		slot->shares = options & IRQF_SHARED;
		slot->is_plain = options & IRQF_PLAIN;
		memset(slot->counts, 0, sizeof(slot->counts));
		__atomic_store_n(&slot->run, run, __ATOMIC_RELEASE);
		WRITE_ONCE(handlers_end, max(handlers_end, slot + 1));
		if (irq < IRQ_TIMER)
			arch_irq_unmask(irq);
	}
	unlock_irqrestore(&lock, flags);
	return IS_ERR(slot) ? (int)PTR_ERR(slot) : 0;
}

static void free_slot(struct handler *slot)
{
	__atomic_store_n(&slot->run, NULL, __ATOMIC_SEQ_CST);
	while (__atomic_load_n(&slot->users, __ATOMIC_SEQ_CST))
		arch_relax();
}

void free_irq(unsigned int irq, void *data)
{
	for_each_slot(slot) {
		if (slot->run && slot->irq == irq && slot->data == data) {
			free_slot(slot);
			return;
		}
	}
	WARN(true, "Trying to free already-free IRQ %u\n", irq);
}

void drop_irqs_in(const struct code_range *range)
{
	for_each_slot(slot) {
		if (!is_within(range, slot->run))
			continue;
		pr_warn("%s: warning: it left %ps on interrupt %u\n",
			range->owner, slot->run, slot->irq);
		free_slot(slot);
	}
}

void irq_dispatch(unsigned int irq)
{
	bool wanted = false;

	for_each_slot(slot) {
		irq_handler_t run;

		if (slot->irq != irq)
			continue;
		/* Pairs with free_slot(): one of the two sees the other's store. */
		__atomic_add_fetch(&slot->users, 1, __ATOMIC_SEQ_CST);
		run = __atomic_load_n(&slot->run, __ATOMIC_SEQ_CST);
		if (run && slot->irq == irq) {
			irqreturn_t result = IRQ_HANDLED;

			slot->counts[this_cpu()->id]++;
			trace_event(irq_handler_entry, irq, slot->name);
			if (slot->is_plain)
				((void (*)(void))run)();
			else
				result = run((int)irq, slot->data);
			trace_event(irq_handler_exit, irq,
				    result ? "handled" : "unhandled");
			wanted = true;
		}
		__atomic_sub_fetch(&slot->users, 1, __ATOMIC_RELEASE);
	}
	if (!wanted)
		pr_debug("nobody asked for interrupt %u\n", irq);
}

outlives_canary notrace void handle_interrupt(struct bs_context *context)
{
	struct task_struct *task = this_cpu()->running;

	bs_enter_trap(context);
	bs_set_in_irq(task->in_irq = true);
	arch_handle_irq();
	bs_set_in_irq(task->in_irq = false);
	if (READ_ONCE(this_cpu()->need_resched) && !task->preempt_count)
		schedule();
	bs_leave_trap(context);
	watchdog_check(context);
}

void irq_init(void)
{
	arch_irq_init_cpu();
	sched_tick();
	arch_irq_enable();
}

static void show_interrupts(const struct file *file, struct bs_out *out)
{
	bs_printf(out, "      ");
	for_each_cpu(cpu)
		bs_printf(out, " %*s%u", cpu->id > 9 ? 8 : 9, "CPU", cpu->id);
	for_each_slot(slot) {
		if (!slot->run)
			continue;
		if (slot->irq < IRQ_TIMER)
			bs_printf(out, "\n%5u:", slot->irq);
		else
			bs_printf(out, "\n%5s:",
				  slot->irq == IRQ_TIMER ? "LOC" : "IPI");
		for_each_cpu(cpu)
			bs_printf(out, " %10lu", slot->counts[cpu->id]);
		bs_printf(out, "   %s", slot->name);
	}
	bs_printf(out, "\n");
}
DEFINE_FILE(interrupts, "/proc", .show = show_interrupts);
