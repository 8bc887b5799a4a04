// SPDX-License-Identifier: MIT
/* The stack-depth tracer. */
#include <trace/core/engine.h>
#include <trace/format/layout.h>

BS_NEEDS_NAMES;

/* The shared lock covers these. */
static struct bs_backtrace deepest;
static unsigned long floor_bytes, peak_bytes;
static bool deepest_is_foreseen; /* its first frame was not made yet */

static void add_row(void *arg, unsigned long pc, bool exact, size_t size)
{
	deepest.depth += size;
	if (deepest.count == BS_MAX_BACKTRACE) {
		deepest.rows[BS_MAX_BACKTRACE - 1].size += size;
		deepest.truncated = true;
		return;
	}
	deepest.rows[deepest.count].ip = bs_recorded(pc);
	deepest.rows[deepest.count].exact = exact;
	deepest.rows[deepest.count++].size = size;
}

static void forget_deepest(void)
{
	deepest.depth = 0;
	deepest.count = 0;
	deepest.truncated = deepest_is_foreseen = false;
	bs_state.deepest = &deepest;
}

unsigned long bs_stack_max(void)
{
	return max(floor_bytes, READ_ONCE(deepest.depth));
}

unsigned long bs_stack_peak(void)
{
	return READ_ONCE(peak_bytes);
}

unsigned long bs_thread_stack_peak(const struct bs_thread *thread)
{
	return thread->stack_peak;
}

/* A callee that begins where a foreseen frame ends makes the fuller path. */
static bool is_deepest(unsigned long used, bool foreseen)
{
	return used > bs_stack_max() ||
	       (used == deepest.depth && deepest_is_foreseen && !foreseen);
}

static void check_stack(struct bs_cpu *cpu, struct bs_regs *regs)
{
	const struct bs_image *image = bs_image_at(bs_images(), regs->entry);
	u32 frame = bs_large_frame(image, regs->entry);
	struct bs_thread *thread = cpu->thread;
	bool foreseen = frame > regs->pushed;
	unsigned long sp, used;

	if (foreseen)
		regs->pushed = frame;
	sp = regs->sp - regs->pushed;
	used = bs_stack_end(cpu, regs->sp) - sp;
	if (sp >= thread->stack_mark || regs->sp <= thread->stack_start ||
	    regs->sp > thread->stack_end || thread->muted)
		return;
	/* Without an end, the calls may be on many stacks. */
	if (thread->stack_end != BS_UNKNOWN_STACK)
		thread->stack_mark = sp + foreseen;
	bs_load_stack_mark(cpu);
	thread->stack_peak = max(thread->stack_peak, used);
	if (!is_deepest(used, foreseen) && used <= bs_stack_peak())
		return;

	bs_lock_shared(cpu);
	peak_bytes = max(peak_bytes, used);
	if (is_deepest(used, foreseen)) {
		forget_deepest();
		deepest_is_foreseen = foreseen;
		bs_unwind_entry(cpu, regs, add_row, NULL);
	}
	bs_unlock_shared(cpu);
}

/* A copy, which lasts until the next call. */
static const struct bs_backtrace *deepest_stack(void)
{
	static struct bs_backtrace copy;
	BS_FREEZE(held);

	copy = deepest;
	return &copy;
}

void bs_set_stack_tracer(bool on)
{
	BS_FREEZE(held);

	if (!bs_plug_of(check_stack)) {
		forget_deepest();
		peak_bytes = 0;
	}
	bs_plug(check_stack, check_stack);
	bs_plug(deepest_stack, deepest_stack);
	bs_state.stack_tracer = on;
	bs_follow_settings();
}

bool bs_stack_tracer_on(void)
{
	return bs_state.stack_tracer;
}

unsigned long bs_stack_span(void)
{
	BS_HOLD(held);
	struct bs_thread *thread = held.cpu->thread;
	unsigned long used = thread->stack_end - (thread->stack_mark & ~1UL);

	thread->stack_mark = thread->stack_end;
	bs_load_stack_mark(held.cpu);
	return used;
}

void bs_set_stack_max(unsigned long bytes)
{
	BS_FREEZE(held);

	floor_bytes = bytes;
	forget_deepest();
	bs_state.stack_epoch++;
	bs_for_each_cpu(cpu)
		bs_load_stack_mark(cpu);
}

void bs_show_deepest_stack(struct bs_out *out)
{
	bs_print_stack(out, &bs_images()->symtab, deepest_stack());
}
