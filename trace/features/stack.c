// SPDX-License-Identifier: MIT
/* The stack-depth tracer. Each CPU keeps its own deepest stack, so no lock. */
#include <trace/core/state.h>

void bs_load_stack_mark(struct bs_cpu *cpu)
{
	struct bs_thread *thread = cpu->thread;

	if (thread->stack_epoch != bs_state.stack_epoch) {
		thread->stack_epoch = bs_state.stack_epoch;
		thread->stack_mark = thread->stack_end;
	}
	cpu->stack_mark = thread->stack_mark + BS_CALL_PUSH;
}

void bs_add_stack_row(void *arg, unsigned long pc, bool exact, size_t size)
{
	struct bs_backtrace *trace = arg;

	trace->depth += size;
	if (trace->count == BS_MAX_BACKTRACE) {
		trace->rows[BS_MAX_BACKTRACE - 1].size += size;
		trace->truncated = true;
		return;
	}
	trace->rows[trace->count].ip = bs_recorded(pc);
	trace->rows[trace->count].exact = exact;
	trace->rows[trace->count++].size = size;
}

unsigned long bs_stack_max(void)
{
	unsigned long deepest = bs_state.stack_max;

	bs_for_each_cpu(cpu)
		deepest = max(deepest, READ_ONCE(cpu->deepest.depth));
	return deepest;
}

unsigned long bs_stack_peak(void)
{
	unsigned long peak = 0;

	bs_for_each_cpu(cpu)
		peak = max(peak, READ_ONCE(cpu->stack_peak));
	return peak;
}

bool bs_is_deepest(struct bs_cpu *cpu, unsigned long sp, unsigned long end)
{
	struct bs_thread *thread = cpu->thread;
	unsigned long used = end - sp;

	if (sp >= thread->stack_mark || sp < thread->stack_start ||
	    thread->muted)
		return false;
	thread->stack_mark = sp;
	bs_load_stack_mark(cpu);
	thread->stack_peak = max(thread->stack_peak, used);
	cpu->stack_peak = max(cpu->stack_peak, used);
	if (used <= bs_stack_max())
		return false;

	cpu->deepest.depth = 0;
	cpu->deepest.count = 0;
	cpu->deepest.truncated = false;
	return true;
}

unsigned long bs_stack_span(void)
{
	unsigned long held = bs_hold();
	struct bs_cpu *cpu = bs_my_cpu();
	struct bs_thread *thread = cpu->thread;
	unsigned long used = thread->stack_end - thread->stack_mark;

	thread->stack_mark = thread->stack_end;
	bs_load_stack_mark(cpu);
	bs_release(held);
	return used;
}

void bs_set_stack_max(unsigned long bytes)
{
	unsigned long flags = bs_freeze();

	bs_state.stack_max = bytes;
	bs_state.stack_epoch++;
	bs_for_each_cpu(cpu) {
		cpu->deepest.depth = 0;
		cpu->deepest.count = 0;
		bs_load_stack_mark(cpu);
	}
	bs_thaw(flags);
}

const struct bs_backtrace *bs_deepest_stack(void)
{
	static struct bs_backtrace trace;
	unsigned long flags = bs_freeze();
	const struct bs_backtrace *deepest = &bs_state.cpus->deepest;

	bs_for_each_cpu(cpu)
		if (cpu->deepest.depth > deepest->depth)
			deepest = &cpu->deepest;
	trace = *deepest;
	bs_thaw(flags);
	return &trace;
}

void bs_show_deepest_stack(struct bs_out *out)
{
	bs_load_image();
	bs_print_stack(out, &bs_image, bs_deepest_stack());
}
