/* SPDX-License-Identifier: MIT */
#ifndef KERNEL_CPU_H
#define KERNEL_CPU_H

#include <kernel/kernel.h>
#include <lib/cpu.h>

#define NR_CPUS 16

struct cpu {
	u64 trace[BS_CPU_SIZE /
		  8]; /* first: the per-CPU register points at both */
	unsigned int id;
	unsigned long hw_id; /* what the firmware calls it */
	unsigned long stack_end; /* for it to start on */
	unsigned long fault_stack_end;
	unsigned int chunks_seen; /* of stacks, whose guards its TLB knows */
	struct task_struct *current, *idle;
	struct task_struct
		*running; /* until its stack is left, unlike @current */
	void *ring;
	size_t ring_size;
	bool online;
	bool need_resched;
	unsigned int parked_for; /* the last stop that it has obeyed */
	u64 slice_end;
};

extern struct cpu cpus[NR_CPUS];
extern unsigned int nr_cpus; /* online ones, which come first in cpus[] */

#define for_each_cpu(cpu) \
	for (struct cpu *cpu = cpus; cpu < cpus + READ_ONCE(nr_cpus); cpu++)

/* Stays true only while interrupts are masked or the thread is bound. */
static __always_inline struct cpu *this_cpu(void)
{
	return (struct cpu *)bs_this_cpu();
}

static __always_inline struct bs_cpu *traced_cpu(struct cpu *cpu)
{
	return (struct bs_cpu *)cpu->trace;
}

/* cpus[] outlasts a reset, so it is not cleared at boot. The tracer's part is kept. */
void cpu_reset(struct cpu *cpu);
void fault_stack_init(struct cpu *cpu);

void smp_handle_ipi(void);
/* For a CPU that spins, perhaps masked, for a lock whose holder may be stopping the others. */
void smp_answer_stop(void);
/* For a panic: parks the other CPUs for good, waiting only briefly for them. */
void smp_halt_others(void);
void __noreturn smp_halt(void);
bool smp_halted(void);

#endif
