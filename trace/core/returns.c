// SPDX-License-Identifier: MIT
/*
 * A way home for every hooked call. One that seems abandoned may only be waiting
 * on another stack, so its return address is parked, and no live one is ever
 * dropped. Without room to park it, it stays open and new calls run untraced.
 *
 * Only the newest call with a given sp can be alive. So parking one voids all
 * the others, and an open call comes before a parked one. A frame is void when
 * it returns to the hook again, as a tail call's does.
 */
#include <trace/core/engine.h>

/* The tracer needs more than this below any call, so no other stack lies there. */
#define HEADROOM 256

unsigned long bs_real_return(const struct bs_cpu *cpu, unsigned long ret,
			     unsigned long sp)
{
	for (const struct bs_frame *frame = cpu->top;
	     ret == bs_return_address_hook() && frame > cpu->thread->frames;
	     frame--)
		if (bs_frame_sp(frame) == sp)
			ret = frame->ret;
	return ret;
}

/* Another CPU may be switching threads, so its top has to be checked. */
static struct bs_frame *top_of(struct bs_thread *thread)
{
	const struct bs_cpu *cpu = READ_ONCE(thread->cpu);
	struct bs_frame *top = cpu ? READ_ONCE(cpu->top) : NULL;

	return top >= thread->frames && top <= thread->last ? top : thread->top;
}

/* Voids @thread's calls with @sp. Returns @ret, or else where the newest led. */
static unsigned long take_open(struct bs_thread *thread, unsigned long sp,
			       unsigned long ret)
{
	unsigned long hook = bs_return_address_hook();

	for (struct bs_frame *frame = top_of(thread); frame > thread->frames;
	     frame--) {
		if (bs_frame_sp(frame) != sp || frame->ret == hook)
			continue;
		ret = ret ?: frame->ret;
		frame->ret = hook;
	}
	return ret;
}

static unsigned long take_any_open(struct bs_thread *own, unsigned long sp)
{
	unsigned long ret = take_open(own, sp, 0);

	bs_for_each_cpu(cpu)
		ret = take_open(cpu->thread, sp, ret);
	for (unsigned int i = 0; i < bs_state.nr_threads; i++)
		ret = take_open(bs_nth_thread(i), sp, ret);
	return ret;
}

static struct bs_parked *find_parked(unsigned long sp)
{
	for (unsigned int i = 0; i < bs_state.nr_parked; i++)
		if (bs_state.parked[i].sp == sp)
			return &bs_state.parked[i];
	return NULL;
}

static bool park_call(struct bs_thread *thread, const struct bs_frame *frame)
{
	unsigned long sp = bs_frame_sp(frame);
	struct bs_parked *slot;

	if (frame->ret == bs_return_address_hook())
		return true;
	slot = find_parked(sp) ?: find_parked(0);
	if (!slot && bs_state.nr_parked == bs_state.max_parked)
		return false;
	slot = slot ?: &bs_state.parked[bs_state.nr_parked++];
	/* What interrupts this finds the call in one place or the other. */
	slot->ret = frame->ret;
	barrier();
	slot->sp = sp;
	barrier();
	take_any_open(thread, sp);
	return true;
}

/*
 * The running call, with @sp, writes over any that lie just below it. Those are
 * dead, and so are the calls just below them. Most of a longjmp's are.
 */
static void void_the_dead(struct bs_cpu *cpu, struct bs_frame *frame,
			  unsigned long sp)
{
	for (unsigned long dead = sp; frame <= cpu->top; frame++) {
		unsigned long at = bs_frame_sp(frame);

		if (dead - at < HEADROOM || sp - at < HEADROOM) {
			frame->ret = bs_return_address_hook();
			dead = at;
		}
	}
	for (unsigned int i = 0; i < bs_state.nr_parked; i++)
		if (sp - 1 - bs_state.parked[i].sp < HEADROOM)
			bs_state.parked[i].sp = 0;
}

bool bs_abandon(struct bs_cpu *cpu, struct bs_frame *live, unsigned long sp)
{
	bs_lock_shared(cpu);
	void_the_dead(cpu, live + 1, sp);
	while (cpu->top != live && park_call(cpu->thread, cpu->top))
		bs_pop_frame(cpu, 0, true);
	bs_unlock_shared(cpu);
	return cpu->top == live;
}

unsigned long bs_take_return(struct bs_cpu *cpu, unsigned long sp)
{
	unsigned long ret = take_any_open(cpu->thread, sp);
	struct bs_parked *slot = find_parked(sp);

	/* The call's stack was copied elsewhere, or the buffer overwritten. */
	if (!ret && !slot)
		__builtin_trap();
	ret = ret ?: slot->ret;
	if (slot)
		slot->sp = 0;
	bs_lose(cpu, bs_state.tracer == BS_HOOK_GRAPH);
	return ret;
}

unsigned int bs_park_all(void)
{
	BS_HOLD(held);

	for (unsigned int i = 0; i < bs_state.nr_threads; i++) {
		struct bs_thread *thread = bs_nth_thread(i);

		for (const struct bs_frame *frame = top_of(thread);
		     frame > thread->frames; frame--) {
			/* A warm reset must not be refused for what it left. */
			if (!park_call(thread, frame)) {
				bs_state.nr_parked = 0;
				park_call(thread, frame);
			}
		}
	}
	return bs_state.nr_parked;
}
