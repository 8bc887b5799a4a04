// SPDX-License-Identifier: MIT
/* Where trampolines and the firmware's scheduler enter the tracer. */
#include <trace/tracer.h>

static void record_call(struct bs_cpu *cpu, const struct bs_regs *regs)
{
	u64 now = bs_counter();

	if (!bs_make_room(cpu, now, 3))
		return;
	cpu->head[0] = (u32)now << BS_TAG_BITS | BS_TAG_CALL;
	cpu->head[1] = regs->ip;
	cpu->head[2] = bs_real_return(regs->ret, regs->sp);
	cpu->head += 3;
	bs_set_limits(cpu);
}

void bs_enter(struct bs_regs *regs, unsigned int hook)
{
	struct bs_cpu *cpu = bs_this_cpu();
	unsigned int sets = 0, tracers = BIT(hook);
	u32 site = 0;

	if (hook == BS_HOOK_GENERAL) {
		site = bs_search(bs_sites, bs_nr_sites, sizeof(u32),
				 bs_image_offset(regs->ip - BS_IP_OFFSET));
		sets = bs_site_states[site].sets;
		tracers = bs_site_tracers(sets);
	}

	if (tracers & BIT(BS_HOOK_STACK))
		bs_check_stack(cpu, regs);
	if (sets & BS_SITE_TRIGGER)
		bs_run_triggers(site, regs, false);
	/* A preempted thread can arrive from the trampoline of a past tracer. */
	tracers &= BIT(bs_state.tracer);
	if (tracers & BIT(BS_HOOK_FUNCTION))
		record_call(cpu, regs);
	if (tracers & BIT(BS_HOOK_GRAPH))
		bs_graph_entry(cpu, regs, sets);
	if (sets & BS_SITE_TRIGGER)
		bs_run_triggers(site, regs, true);
}

void bs_init_thread(struct bs_thread *thread, u32 pid, const char *name,
		    void *stack, size_t stack_size)
{
	memset(thread, 0, offsetof(struct bs_thread, frames));
	thread->pid = pid;
	memcpy(thread->name, name, bs_strnlen(name, BS_NAME_SIZE - 1));
	thread->frames[0].sp = ~0UL;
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

void bs_enter_trap(struct bs_context *context)
{
	struct bs_thread *thread = bs_this_cpu()->thread;

	context->outer = thread->interrupted;
	thread->interrupted = context;
}

void bs_leave_trap(struct bs_context *context)
{
	bs_this_cpu()->thread->interrupted = context->outer;
}

void bs_set_in_irq(bool in_irq)
{
	struct bs_cpu *cpu = bs_this_cpu();

	bs_end_context(cpu);
	cpu->thread->in_irq = in_irq;
}

bool bs_mute(bool muted)
{
	unsigned long flags = bs_irq_save();
	struct bs_cpu *cpu = bs_this_cpu();
	bool was_muted = cpu->thread->muted;

	bs_end_context(cpu);
	cpu->thread->muted = muted;
	bs_irq_restore(flags);
	return was_muted;
}
