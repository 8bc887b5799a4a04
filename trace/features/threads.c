// SPDX-License-Identifier: MIT
/*
 * Threads that the firmware knows only by number. Each borrows one of the
 * structures that bs_trace() set aside, for as long as it has calls open.
 */
#include <trace/core/engine.h>

BS_NEEDS_NAMES;

#define NAME_WORDS (BS_NAME_SIZE / 4)
#define OBJECT_WORDS 8 /* for the name of what is waited for */

/* A thread's number, or the CPU whose idle thread it is. */
struct identity {
	u32 id;
	struct bs_cpu *idles_on;
};

static struct bs_thread *find_thread(struct identity who)
{
	for (unsigned int i = 0; i < bs_state.nr_threads; i++) {
		struct bs_thread *thread = bs_nth_thread(i);

		if (thread->state != BS_ENDED && thread->pid == who.id &&
		    thread->idles_on == who.idles_on)
			return thread;
	}
	return NULL;
}

static void assign_thread(struct bs_thread *thread, struct identity who)
{
	bs_reset_thread(thread, who.id, who.idles_on ? "<idle>" : "thread");
	thread->idles_on = who.idles_on;
	thread->numbered = !who.idles_on;
}

/* One that has ended is best. With @evict, another may lose its name and stack. */
static struct bs_thread *find_or_add(struct identity who, bool evict)
{
	struct bs_thread *found = find_thread(who);

	if (found)
		return found;
	for (unsigned int i = 0; i < bs_state.nr_threads; i++) {
		struct bs_thread *thread = bs_nth_thread(i);

		if (!thread->cpu && thread->top == thread->frames &&
		    (thread->state == BS_ENDED || (evict && !found)))
			found = thread;
	}
	if (found)
		assign_thread(found, who);
	return found;
}

static u32 *put_text(u32 *to, const char *text, size_t most_words)
{
	size_t words = bs_strnlen(text, most_words * 4 - 1) / 4 + 1;

	bs_copy_text((char *)to, words * 4, text);
	return to + words;
}

static u32 *put_number(u32 *to, u64 number)
{
	bs_put64(to, number);
	return to + 2;
}

static u32 *put_thread(u32 *to, const struct bs_thread *thread)
{
	return put_number(put_text(to, thread->name, NAME_WORDS), thread->pid);
}

/* The profile has no ring. */
static void put_event(struct bs_cpu *cpu, const struct bs_message_site *site,
		      u32 *payload, const u32 *end)
{
	*payload = bs_recorded((unsigned long)site);
	if (cpu->ring.nr_pages)
		bs_append(cpu, BS_LONG_MESSAGE, payload, end - payload);
}

static void stop_waiting(struct bs_thread *thread)
{
	if (thread->state == BS_WAITS)
		thread->state = 0;
}

static void note_switch(u32 id, bool idle)
{
	static const struct bs_message_site site = {
		.origin = "sched_switch",
		.format =
			"prev_comm=%s prev_pid=%u prev_state=%c ==> next_comm=%s next_pid=%u",
		.named = true,
	};
	u32 payload[3 + 2 * (NAME_WORDS + 2)], *end;
	BS_HOLD(held);
	struct bs_cpu *cpu = held.cpu;
	struct identity who = { id, idle ? cpu : NULL };
	struct bs_thread *prev, *next, stand_in;

	bs_note_preemption(&held);
	if (held.busy || bs_state.probing || find_thread(who) == cpu->thread)
		return;
	prev = cpu->thread;
	/* It may yet return from this very notice, or be preempted. */
	if (prev->state == BS_ENDED)
		bs_abandon(cpu, prev->frames, 0, 0);
	bs_lock_shared(cpu);
	next = find_or_add(who, true);
	if (next && next->cpu)
		next = NULL;
	if (next)
		next->cpu = cpu;
	bs_unlock_shared(cpu);

	/* With no room left, the thread that goes gives up its own. */
	if (!next)
		bs_abandon(cpu, prev->frames, 0, 0);
	stand_in.pid = id;
	bs_copy_text(stand_in.name, BS_NAME_SIZE, idle ? "<idle>" : "thread");

	end = put_number(put_thread(payload + 1, prev), prev->state ?: 'R');
	put_event(cpu, &site, payload, put_thread(end, next ?: &stand_in));

	bs_lock_shared(cpu);
	stop_waiting(prev);

	if (!next && cpu->top == prev->frames)
		assign_thread(next = prev, who);
	if (next)
		bs_run_thread(cpu, next);
	else
		bs_lose(cpu, 1);
	bs_unlock_shared(cpu);
}

void bs_thread_switch(u32 id)
{
	note_switch(id, false);
}

void bs_thread_idle(void)
{
	note_switch(0, true);
}

void bs_thread_name(u32 id, const char *name, const void *stack, size_t size)
{
	BS_HOLD(held);
	struct bs_thread *thread;

	if (held.busy)
		return;
	bs_lock_shared(held.cpu);
	thread = find_or_add((struct identity){ id, NULL }, false);
	if (thread) {
		bs_end_context(held.cpu);
		bs_copy_text(thread->name, BS_NAME_SIZE, name);
		if (size)
			bs_bound_stack(thread, stack, size);
	}
	bs_unlock_shared(held.cpu);
}

void bs_thread_end(u32 id)
{
	BS_HOLD(held);
	struct bs_thread *thread, *own;

	if (held.busy)
		return;
	bs_lock_shared(held.cpu);
	own = held.cpu->thread;
	thread = find_thread((struct identity){ id, NULL });
	if (thread) {
		thread->state = BS_ENDED;
		/* One that runs may still return from its calls. */
		if (!thread->cpu) {
			bs_run_thread(held.cpu, thread);
			while (held.cpu->top != thread->frames)
				bs_abandon_frame(held.cpu);
			bs_run_thread(held.cpu, own);
		}
	}
	bs_unlock_shared(held.cpu);
}

/* One that cannot be recorded is counted. */
static bool can_note(const struct bs_held *held)
{
	if (held->busy && held->cpu)
		bs_lose(held->cpu, 1);
	return !held->busy && !bs_state.probing;
}

void bs_thread_wait(const char *kind, const char *name, long long owner)
{
	static const struct bs_message_site site = {
		.origin = "sched_wait",
		.format = "kind=%s name=%s owner_pid=%lld",
		.named = true,
	};
	u32 payload[3 + NAME_WORDS + OBJECT_WORDS], *end;
	BS_HOLD(held);

	if (!can_note(&held))
		return;
	bs_lock_shared(held.cpu);
	held.cpu->thread->state = held.cpu->thread->state ?: BS_WAITS;
	bs_unlock_shared(held.cpu);
	end = put_text(payload + 1, kind ?: "object", NAME_WORDS);
	end = put_text(end, name ?: "", OBJECT_WORDS);
	put_event(held.cpu, &site, payload, put_number(end, owner));
}

#define WAKING(event)                                                          \
	{                                                                      \
		.origin = (event), .format = "comm=%s pid=%u target_cpu=%03u", \
		.named = true                                                  \
	}

static void note_waking(const struct bs_message_site *site, u32 id)
{
	u32 payload[5 + NAME_WORDS], *end;
	struct bs_thread *thread;
	BS_HOLD(held);

	if (!can_note(&held))
		return;
	bs_lock_shared(held.cpu);
	thread = find_thread((struct identity){ id, NULL });
	if (thread)
		stop_waiting(thread);
	end = put_text(payload + 1, thread ? thread->name : "thread",
		       NAME_WORDS);
	bs_unlock_shared(held.cpu);
	put_event(held.cpu, site, payload,
		  put_number(put_number(end, id), held.cpu->id));
}

void bs_thread_wake(u32 id)
{
	static const struct bs_message_site site = WAKING("sched_wakeup");

	note_waking(&site, id);
}

void bs_thread_ready(u32 id)
{
	static const struct bs_message_site site = WAKING("sched_ready");

	note_waking(&site, id);
}
