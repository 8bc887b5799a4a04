// SPDX-License-Identifier: MIT
/*
 * Who may touch the state when. It takes only loads, stores and barriers, since
 * atomic instructions need caches that early firmware has not turned on.
 */
#include <trace/core/ring.h>

#define PATIENCE (1U << 28) /* spins, for a CPU that may have died */

struct bs_cpu *bs_my_cpu(void)
{
	struct bs_cpu *cpu = bs_state.cpus;

	if (bs_state.plugs.this_cpu)
		return bs_plugged(this_cpu)();
	for (unsigned int number = bs_port_cpu(); number && cpu; number--)
		cpu = cpu->next;
	return cpu;
}

static __always_inline bool is_free(const struct bs_cpu *cpu)
{
	return READ_ONCE(cpu->lock) - (unsigned long)cpu <= 1;
}

void bs_unlock(struct bs_cpu *cpu)
{
	if (bs_state.nr_cpus > 1)
		__atomic_thread_fence(__ATOMIC_RELEASE);
	barrier();
	WRITE_ONCE(cpu->lock, (unsigned long)cpu + !bs_state.shortcuts);
}

/* Pairs with bs_wait_for_others(): one of the two sees the other's store. */
static void take_lock(struct bs_cpu *cpu)
{
	WRITE_ONCE(cpu->lock, 0);
	cpu->stuck = false;
	while (bs_state.nr_cpus > 1) {
		const struct bs_cpu *freezer;

		smp_mb();
		freezer = __atomic_load_n(&bs_state.freezer, __ATOMIC_ACQUIRE);
		if (!freezer || freezer == cpu)
			break;
		bs_unlock(cpu);
		while (READ_ONCE(bs_state.freezer))
			;
		WRITE_ONCE(cpu->lock, 0);
	}
	barrier();
}

void bs_hold(struct bs_held *held)
{
	struct bs_cpu *cpu;

	held->cpu = NULL;
	held->busy = true;
	held->masked = bs_is_running() && bs_state.plugs.mask;
	if (!bs_is_running())
		return;
	if (held->masked)
		held->flags = bs_plugged(mask)();
	cpu = bs_my_cpu();
	held->cpu = cpu ?: bs_state.cpus;
	if (cpu && is_free(cpu)) {
		held->busy = false;
		take_lock(cpu);
	}
}

void bs_release(struct bs_held *held)
{
	if (!held->busy)
		bs_unlock(held->cpu);
	if (held->masked)
		bs_plugged(unmask)(held->flags);
}

void bs_wait_for_others(void)
{
	struct bs_cpu *own = bs_my_cpu();

	WRITE_ONCE(bs_state.freezer, own);
	smp_mb();
	bs_for_each_cpu(cpu)
		for (u32 spins = 0; cpu != own && !cpu->stuck && !is_free(cpu);)
			cpu->stuck = ++spins == PATIENCE;
	smp_mb();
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

/* Burns and Lamport's one-bit lock: a CPU gives way to those before it. */
void bs_lock_shared(struct bs_cpu *cpu)
{
	struct bs_cpu *other = bs_state.cpus;
	bool before = true;

	while (other) {
		WRITE_ONCE(cpu->wants_shared, true);
		smp_mb();
		before &= other != cpu;
		if (other == cpu || !READ_ONCE(other->wants_shared)) {
			other = other->next;
		} else if (before) {
			WRITE_ONCE(cpu->wants_shared, false);
			while (READ_ONCE(other->wants_shared))
				;
			other = bs_state.cpus;
		}
	}
	smp_mb();
}

void bs_unlock_shared(struct bs_cpu *cpu)
{
	__atomic_store_n(&cpu->wants_shared, false, __ATOMIC_RELEASE);
}

void bs_mask_with(unsigned long (*mask)(void), void (*unmask)(unsigned long))
{
	BS_CHANGE(bs_plug(unmask, unmask); barrier(); bs_plug(mask, mask));
}
