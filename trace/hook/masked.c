// SPDX-License-Identifier: MIT
/* Tracing with patched sites: its set-up, and what the trampolines pass on. */
#include <trace/core/state.h>

_Static_assert(sizeof(struct bs_globals) <= BS_STATE_SIZE &&
		       sizeof(struct bs_cpu) <= BS_CPU_SIZE &&
		       sizeof(struct bs_thread) <= BS_THREAD_SIZE,
	       "the public header promises these sizes");

void bs_init(void)
{
	static const struct bs_mode patched = { bs_patch_sites, bs_patch_jumps,
						bs_measure_costs, bs_unwind };

	bs_init_state(&patched);
	bs_load_image();
}

void bs_use_cpu(struct bs_cpu *cpu)
{
	bs_set_this_cpu(cpu);
}

void bs_start(void)
{
	BS_CHANGE(bs_state.started = true);
}

/*
 * A call that is no deeper than an open one shows that a longjmp left that
 * one, unless it is its tail call. Only addresses on one stack compare.
 */
static void close_abandoned(struct bs_cpu *cpu, const struct bs_regs *regs)
{
	const struct bs_thread *thread = cpu->thread;
	bool tail_call = regs->ret == (unsigned long)bs_return_hook;

	if (regs->sp > thread->stack_end)
		return;
	while (cpu->top != thread->frames &&
	       bs_frame_sp(cpu->top) >= thread->stack_start &&
	       bs_frame_sp(cpu->top) + tail_call <= regs->sp)
		bs_pop_frame(cpu, 0, true);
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

	if (tracers & BIT(BS_HOOK_STACK) &&
	    bs_is_deepest(cpu, regs->sp - BS_CALL_PUSH, cpu->thread->stack_end))
		bs_unwind_entry(regs, bs_add_stack_row, &cpu->deepest);
	if (sets & BS_SITE_TRIGGER)
		bs_run_triggers(site, regs, false);
	/* A preempted thread can arrive from the trampoline of a past tracer. */
	tracers &= BIT(bs_state.tracer);
	if (tracers & BIT(BS_HOOK_FUNCTION))
		bs_record_call(cpu, regs->ip,
			       bs_real_return(regs->ret, regs->sp));
	if (tracers & BIT(BS_HOOK_GRAPH)) {
		close_abandoned(cpu, regs);
		if (bs_graph_entry(cpu, regs, sets))
			regs->ret = (unsigned long)bs_return_hook;
	}
	if (sets & BS_SITE_TRIGGER)
		bs_run_triggers(site, regs, true);
}

unsigned long bs_exit(unsigned long value, unsigned long sp)
{
	struct bs_cpu *cpu = bs_this_cpu();
	struct bs_frame *frame = bs_find_frame(cpu, sp);

	/* Stacks were switched behind our back; there is no way home. */
	if (!frame)
		__builtin_trap();
	while (cpu->top != frame)
		bs_pop_frame(cpu, 0, true);
	bs_pop_frame(cpu, value, false);
	return frame->ret;
}
