// SPDX-License-Identifier: MIT
/*
 * A way home for every hooked call. One that seems abandoned may only be waiting
 * on another stack, so its return address is parked, and no live one is ever
 * dropped. Without room to park it, it stays open and new calls run untraced.
 *
 * Only the newest call with a given sp can be alive, wherever the others are kept,
 * so parking or taking one voids them all. A frame is void when it returns to the
 * hook again, as a tail call's does.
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

/* The frame may be another CPU's, which may be detaching it. */
static u64 entry_time(const struct bs_thread *thread,
		      const struct bs_frame *frame)
{
	const struct bs_cpu *cpu = READ_ONCE(thread->cpu);
	const u32 *record = READ_ONCE(frame->record);

	if (cpu && !(frame->sp & 1) &&
	    (unsigned long)record - (unsigned long)cpu->ring.open <
		    cpu->ring.page_size)
		return bs_record_time(cpu->time_base, *record);
	return frame->time & ~BS_NEVER_ENTERED;
}

/* A time that is yet to come is from before the counter was set back. */
static void keep_newer(struct bs_parked *newest, unsigned long ret, u64 time)
{
	if (time > bs_port_clock())
		time = 0;
	if (!newest->ret || time > newest->time) {
		newest->ret = ret;
		newest->time = time;
	}
}

static void search_open_calls(struct bs_thread *thread,
			      struct bs_parked *newest, bool take)
{
	unsigned long hook = bs_return_address_hook();

	for (struct bs_frame *frame = top_of(thread); frame > thread->frames;
	     frame--) {
		if (bs_frame_sp(frame) != newest->sp || frame->ret == hook)
			continue;
		keep_newer(newest, frame->ret, entry_time(thread, frame));
		if (take)
			frame->ret = hook;
	}
}

/* Looks among all open calls for those with @newest's sp. A tie goes to @own. */
static void search_all(struct bs_thread *own, struct bs_parked *newest,
		       bool take)
{
	search_open_calls(own, newest, take);
	bs_for_each_cpu(cpu)
		search_open_calls(cpu->thread, newest, take);
	for (unsigned int i = 0; i < bs_state.nr_threads; i++)
		search_open_calls(bs_nth_thread(i), newest, take);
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
	struct bs_parked newest, *slot;

	if (frame->ret == bs_return_address_hook())
		return true;
	newest.sp = bs_frame_sp(frame);
	newest.ret = newest.time = 0;
	search_all(thread, &newest, false);
	slot = find_parked(newest.sp);
	if (slot)
		keep_newer(&newest, slot->ret, slot->time);
	slot = slot ?: find_parked(0);
	if (!slot && bs_state.nr_parked == bs_state.max_parked)
		return false;
	slot = slot ?: &bs_state.parked[bs_state.nr_parked++];
	/* What interrupts this finds the call in one place or the other. */
	slot->ret = newest.ret;
	slot->time = newest.time;
	barrier();
	slot->sp = newest.sp;
	barrier();
	search_all(thread, &newest, true);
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
	struct bs_parked newest, *slot = find_parked(sp);

	newest.sp = sp;
	newest.ret = newest.time = 0;
	search_all(cpu->thread, &newest, true);
	if (slot) {
		keep_newer(&newest, slot->ret, slot->time);
		slot->sp = 0;
	}
	/* The call's stack was copied elsewhere, or the buffer overwritten. */
	if (!newest.ret)
		__builtin_trap();
	bs_lose(cpu, bs_state.tracer == BS_HOOK_GRAPH);
	return newest.ret;
}

/* The open calls always fit. Those from before give way, as a warm reset leaves some. */
unsigned int bs_park_all(void)
{
	BS_HOLD(held);
	unsigned int open = 0;

	for (unsigned int i = 0; i < bs_state.nr_threads; i++)
		open += top_of(bs_nth_thread(i)) - bs_nth_thread(i)->frames;
	bs_state.nr_parked = min(bs_state.nr_parked,
				 bs_state.max_parked - open);
	for (unsigned int i = 0; i < bs_state.nr_threads; i++) {
		struct bs_thread *thread = bs_nth_thread(i);

		for (const struct bs_frame *frame = top_of(thread);
		     frame > thread->frames; frame--)
			park_call(thread, frame);
	}
	for (unsigned int i = 0; i < bs_state.nr_parked; i++)
		bs_state.parked[i].time = 0;
	return bs_state.nr_parked;
}
