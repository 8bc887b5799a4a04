// SPDX-License-Identifier: MIT
/* What lock.c needs once there is more than one CPU. */
#include <trace/core/state.h>

#define PATIENCE (1U << 28) /* spins, for a CPU that may have died */

/* Pairs with bs_wait_for_others(): one of the two sees the other's store. */
bool bs_gives_way(struct bs_cpu *cpu)
{
	const struct bs_cpu *freezer;

	cpu->stuck = false;
	smp_mb();
	freezer = __atomic_load_n(&bs_state.freezer, __ATOMIC_ACQUIRE);
	if (!freezer || freezer == cpu)
		return false;
	bs_unlock(cpu);
	while (READ_ONCE(bs_state.freezer))
		;
	return true;
}

void bs_wait_for_others(void)
{
	struct bs_cpu *own = bs_my_cpu();

	WRITE_ONCE(bs_state.freezer, own);
	smp_mb();
	bs_for_each_cpu(cpu)
		for (u32 spins = 0;
		     cpu != own && !cpu->stuck && !bs_is_free(cpu);)
			cpu->stuck = ++spins == PATIENCE;
	smp_mb();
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

void bs_add_cpu(struct bs_cpu *cpu, struct bs_thread *first_thread)
{
	struct bs_cpu **link = &bs_state.cpus;

	bs_init_cpu(cpu, first_thread);
	cpu->ring.page_size = BS_PAGE_SIZE;
	cpu->id = bs_state.nr_cpus++;
	while (*link)
		link = &(*link)->next;
	__atomic_store_n(link, cpu, __ATOMIC_RELEASE);
	bs_publish_settings();
}
