// SPDX-License-Identifier: MIT
/* Where the firmware's scheduler and interrupt code enter the tracer. */
#include <trace/core/state.h>

unsigned long bs_hold(void)
{
	unsigned long gate = READ_ONCE(bs_state.gate);

	if (!bs_state.only_cpu)
		return bs_irq_save();
	WRITE_ONCE(bs_state.gate, BS_GATE_BUSY);
	barrier();
	return gate;
}

void bs_release(unsigned long held)
{
	barrier();
	if (bs_state.only_cpu)
		WRITE_ONCE(bs_state.gate, held);
	else
		bs_irq_restore(held);
}

void bs_init_thread(struct bs_thread *thread, u32 pid, const char *name,
		    void *stack, size_t stack_size)
{
	memset(thread, 0, offsetof(struct bs_thread, frames));
	thread->pid = pid;
	memcpy(thread->name, name, bs_strnlen(name, BS_NAME_SIZE - 1));
	thread->frames[0].sp = thread->frames[0].place = ~0UL;
	thread->top = thread->frames;
	thread->stack_start = (unsigned long)stack;
	thread->stack_end = thread->stack_start + stack_size;
	thread->stack_mark = thread->stack_end;
}

void bs_switch(struct bs_thread *next)
{
	struct bs_cpu *cpu = bs_this_cpu();

	bs_end_context(cpu);
	cpu->thread->top = cpu->top;
	cpu->thread = next;
	cpu->top = cpu->floor = next->top;
	bs_load_stack_mark(cpu);
}

void bs_exit_thread(void)
{
	struct bs_cpu *cpu = bs_this_cpu();

	while (cpu->top != cpu->thread->frames)
		bs_pop_frame(cpu, 0, true);
	bs_mute(true);
}

void bs_enter_trap(struct bs_context *context)
{
	struct bs_thread *thread = bs_my_cpu()->thread;

	context->outer = thread->interrupted;
	thread->interrupted = context;
}

void bs_leave_trap(struct bs_context *context)
{
	bs_my_cpu()->thread->interrupted = context->outer;
}

/* Interrupts are masked already. */
void bs_set_in_irq(bool in_irq)
{
	struct bs_cpu *cpu = bs_my_cpu();

	if (bs_interrupted_tracer(bs_state.gate))
		return;
	bs_end_context(cpu);
	cpu->thread->in_irq = in_irq;
}

bool bs_mute(bool muted)
{
	unsigned long held = bs_hold();
	struct bs_cpu *cpu = bs_my_cpu();
	bool was_muted = cpu->thread->muted;

	bs_end_context(cpu);
	cpu->thread->muted = muted;
	bs_release(held);
	return was_muted;
}
