// SPDX-License-Identifier: MIT
#include <kernel/arch.h>
#include <kernel/fs/fs.h>
#include <kernel/irq.h>
#include <kernel/sched.h>
#include <kernel/watchdog.h>

#define MAX_HANDLERS 16

TRACE_EVENT(irq, irq_handler_entry, "irq=%u name=%s");
TRACE_EVENT(irq, irq_handler_exit, "irq=%u ret=handled");

static struct handler {
	unsigned int irq;
	void (*run)(void);
	const char *name;
	unsigned long counts[NR_CPUS];
} handlers[MAX_HANDLERS] = {
	{ .irq = IRQ_TIMER, .run = sched_tick, .name = "timer" },
	{ .irq = IRQ_IPI, .run = smp_handle_ipi, .name = "ipi" },
};

int request_irq(unsigned int irq, void (*run)(void), const char *name)
{
	if (irq == NO_IRQ)
		return -ENXIO;
	for (struct handler *slot = handlers; slot < handlers + MAX_HANDLERS;
	     slot++) {
		if (slot->run)
			continue;
		pr_debug("interrupt %u goes to %s\n", irq, name);
		slot->irq = irq;
		slot->name = name;
		__atomic_store_n(&slot->run, run, __ATOMIC_RELEASE);
		if (irq < IRQ_TIMER)
			arch_irq_unmask(irq);
		return 0;
	}
	return -ENOSPC;
}

/* Several handlers may share an interrupt. */
void irq_dispatch(unsigned int irq)
{
	bool handled = false;

	for (struct handler *slot = handlers; slot < handlers + MAX_HANDLERS;
	     slot++) {
		if (!slot->run || slot->irq != irq)
			continue;
		slot->counts[this_cpu()->id]++;
		trace_event(irq_handler_entry, irq, slot->name);
		slot->run();
		trace_event(irq_handler_exit, irq);
		handled = true;
	}
	if (!handled)
		pr_debug("nobody asked for interrupt %u\n", irq);
}

outlives_canary notrace void handle_interrupt(struct bs_context *context)
{
	struct task_struct *task = this_cpu()->running;

	bs_enter_trap(context);
	bs_set_in_irq(task->in_irq = true);
	arch_handle_irq();
	bs_set_in_irq(task->in_irq = false);
	if (READ_ONCE(this_cpu()->need_resched))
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
	for (struct handler *slot = handlers;
	     slot < handlers + MAX_HANDLERS && slot->run; slot++) {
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
