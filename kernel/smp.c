// SPDX-License-Identifier: MIT
/* Starting the other CPUs, and holding them still while code is patched. */
#include <boot/boot_info.h>
#include <initcalls/levels.h>
#include <kernel/arch.h>
#include <kernel/irq.h>
#include <kernel/mm.h>
#include <kernel/sched.h>
#include <kernel/time.h>
#include <kernel/tracing/tracing.h>

#define START_TIMEOUT_NS (10 * NSEC_PER_SEC)
#define HALT_TIMEOUT_NS NSEC_PER_SEC

struct cpu cpus[NR_CPUS] __persistent;
unsigned int nr_cpus = 1;

/* The number of the stop in force, or 0. Whoever sets it owns it. */
static unsigned int stop, last_stop;
static const struct cpu *stopper;
static bool halted;
static DECLARE_WAIT_QUEUE_HEAD(arrivals);

notrace void cpu_reset(struct cpu *cpu)
{
	memset(&cpu->id, 0, sizeof(*cpu) - offsetof(struct cpu, id));
	cpu->id = cpu - cpus;
}

notrace unsigned int smp_processor_id(void)
{
	unsigned long flags = bs_irq_save();
	unsigned int id = this_cpu()->id;

	bs_irq_restore(flags);
	return id;
}

notrace unsigned int num_online_cpus(void)
{
	return READ_ONCE(nr_cpus);
}

notrace bool smp_halted(void)
{
	return READ_ONCE(halted);
}

notrace void smp_halt(void)
{
	WRITE_ONCE(this_cpu()->online, false);
	for (;;)
		arch_relax();
}

/* One stop may follow another before this CPU has noticed the first one end. */
notrace void smp_handle_ipi(void)
{
	unsigned int number;

	while ((number = __atomic_load_n(&stop, __ATOMIC_ACQUIRE)) &&
	       !READ_ONCE(halted)) {
		__atomic_store_n(&this_cpu()->parked_for, number,
				 __ATOMIC_RELEASE);
		arch_relax();
	}
	if (READ_ONCE(halted))
		smp_halt();
	bs_sync_core();
}

notrace void smp_answer_stop(void)
{
	unsigned long flags;

	if (!__atomic_load_n(&stop, __ATOMIC_ACQUIRE))
		return;
	flags = bs_irq_save();
	if (READ_ONCE(stopper) != this_cpu() && !READ_ONCE(halted))
		smp_handle_ipi();
	bs_irq_restore(flags);
}

static notrace void interrupt_others(void)
{
	for_each_cpu(cpu)
		if (cpu != this_cpu())
			arch_send_ipi(cpu);
}

notrace void bs_port_stop_others(void)
{
	unsigned int number, none = 0;
	bool was_muted;

	if (READ_ONCE(nr_cpus) == 1 || halted)
		return;
	number = __atomic_add_fetch(&last_stop, 2, __ATOMIC_RELAXED) | 1;
	for (; !__atomic_compare_exchange_n(&stop, &none, number, false,
					    __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
	     none = 0)
		smp_handle_ipi();

	WRITE_ONCE(stopper, this_cpu());
	was_muted = bs_mute(true);
	interrupt_others();
	bs_mute(was_muted);
	for_each_cpu(cpu) {
		while (cpu != this_cpu() &&
		       __atomic_load_n(&cpu->parked_for, __ATOMIC_ACQUIRE) !=
			       number) {
			if (READ_ONCE(halted))
				smp_halt();
			arch_relax();
		}
	}
}

notrace void bs_port_resume_others(void)
{
	WRITE_ONCE(stopper, NULL);
	__atomic_store_n(&stop, 0, __ATOMIC_RELEASE);
}

notrace void smp_halt_others(void)
{
	u64 deadline = bs_counter() + ns_to_ticks(HALT_TIMEOUT_NS);

	if (halted)
		return;
	WRITE_ONCE(halted, true);
	interrupt_others();
	for_each_cpu(cpu)
		while (cpu != this_cpu() && READ_ONCE(cpu->online) &&
		       bs_counter() < deadline)
			arch_relax();
}

notrace void secondary_entry(struct cpu *cpu)
{
	bs_set_this_cpu(traced_cpu(cpu));
	fault_stack_init(cpu);
	irq_init();
	WRITE_ONCE(cpu->online, true);
	__atomic_store_n(&nr_cpus, cpu->id + 1, __ATOMIC_RELEASE);
	wake_up(&arrivals);
	sched_idle();
}

static int __init start_cpu(struct cpu *cpu)
{
	u64 deadline = ktime_get_ns() + START_TIMEOUT_NS;
	int error;

	cpu_reset(cpu);
	memset(cpu->trace, 0, sizeof(cpu->trace));
	error = sched_create_idle(cpu);
	if (error)
		return error;
	cpu->hw_id = boot_info.cpu_ids[cpu->id];
	cpu->current = cpu->running = cpu->idle;
	cpu->idle->state = TASK_RUNNING;
	cpu->stack_end = cpu->idle->stack_start + THREAD_STACK_SIZE;
	bs_add_cpu(traced_cpu(cpu), traced_thread(cpu->idle));
	tracing_allocate_buffer(cpu);
	tracing_allocate_profile(cpu);

	pr_debug("starting CPU %u, known to the firmware as %#lx\n", cpu->id,
		 cpu->hw_id);
	error = arch_start_cpu(cpu);
	while (!error) {
		unsigned int ticket = wait_ticket(&arrivals);

		if (num_online_cpus() > cpu->id)
			break;
		/* Were it to turn up later, patching would not wait for it. */
		if (ktime_get_ns() > deadline)
			panic("CPU %u was started and did not arrive", cpu->id);
		wait_for(&arrivals, ticket, START_TIMEOUT_NS);
	}
	return error;
}

static int __init smp_init(void)
{
	int error = 0;

	while (!error && num_online_cpus() < boot_info.nr_cpus)
		error = start_cpu(&cpus[nr_cpus]);
	if (error)
		pr_warn("warning: CPU %u cannot be started: %s\n", nr_cpus,
			error == -ENOMEM ? "too little memory" :
					   "the firmware refuses");
	tracing_allocate_snapshot();
	pr_info("smp: %u CPU%s online\n", nr_cpus, nr_cpus > 1 ? "s" : "");
	return error;
}
early_initcall(smp_init);
