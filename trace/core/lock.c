// SPDX-License-Identifier: MIT
/*
 * Who may touch the state when. It takes only loads, stores and barriers, since
 * atomic instructions need caches that early firmware has not turned on.
 */
#include <trace/core/ring.h>

bool bs_is_running(void)
{
	return bs_is_ready() && READ_ONCE(bs_state.magic) == BS_MAGIC;
}

struct bs_cpu *bs_my_cpu(void)
{
	struct bs_cpu *cpu = bs_state.cpus;

	if (bs_plug_of(this_cpu))
		return bs_plugged(this_cpu)();
	for (unsigned int number = bs_port_cpu(); number && cpu; number--)
		cpu = cpu->next;
	return cpu;
}

void bs_unlock(struct bs_cpu *cpu)
{
	if (bs_state.nr_cpus > 1)
		__atomic_thread_fence(__ATOMIC_RELEASE);
	barrier();
	WRITE_ONCE(cpu->lock, (unsigned long)cpu + !bs_state.shortcuts);
}

/* For one CPU. bs_add_cpu() brings smp.c, which has these for several. */
__attribute__((__weak__)) void bs_give_way(struct bs_cpu *cpu)
{
}

__attribute__((__weak__)) void bs_wait_for_others(void)
{
}

__attribute__((__weak__)) void bs_lock_shared(struct bs_cpu *cpu)
{
}

void bs_hold(struct bs_held *held)
{
	struct bs_cpu *cpu;

	held->cpu = NULL;
	held->busy = true;
	held->masked = false;
	if (!bs_is_running())
		return;
	if (bs_plug_of(mask)) {
		held->masked = true;
		held->flags = bs_plugged(mask)();
	}
	cpu = bs_my_cpu();
	held->cpu = cpu ?: bs_state.cpus;
	if (cpu && bs_is_free(cpu)) {
		WRITE_ONCE(cpu->lock, 0);
		barrier();
		if (bs_state.nr_cpus > 1)
			bs_give_way(cpu);
		held->busy = READ_ONCE(bs_state.preempted);
		if (held->busy)
			bs_unlock(cpu);
		else
			bs_follow_mode(cpu);
	}
}

/*
 * The lock is tested and then set, so a thread that was preempted between the two
 * may now join the one that holds it. From here on, calls only find their way home.
 */
void bs_note_preemption(const struct bs_held *held)
{
	if (held->masked || !held->cpu || held->cpu != bs_my_cpu())
		return;
	WRITE_ONCE(bs_state.preempted, true);
	bs_close_shortcuts(held->cpu);
}

void bs_release(struct bs_held *held)
{
	if (!held->busy)
		bs_unlock(held->cpu);
	if (held->masked)
		bs_plugged(unmask)(held->flags);
}

void bs_freeze(struct bs_held *held)
{
	bs_hold(held);
	bs_port_stop_others();
	bs_for_each_cpu(cpu)
		bs_end_context(cpu);
}

void bs_thaw(struct bs_held *held)
{
	bs_publish_settings();
	bs_refetch();
	__atomic_store_n(&bs_state.freezer, NULL, __ATOMIC_RELEASE);
	bs_port_resume_others();
	bs_release(held);
}

void bs_unlock_shared(struct bs_cpu *cpu)
{
	__atomic_store_n(&cpu->wants_shared, false, __ATOMIC_RELEASE);
}

void bs_mask_with(unsigned long (*mask)(void), void (*unmask)(unsigned long))
{
	BS_CHANGE(bs_plug(unmask, unmask); barrier(); bs_plug(mask, mask));
}
