/* SPDX-License-Identifier: MIT */
/*
 * For arch_relax(): a wait spins at first, then naps for one step longer on each turn.
 * The naps grow because waking costs time too. Where CPUs take turns, many on short
 * naps would leave none for the CPU that they are all waiting for.
 */
#ifndef ARCH_COMMON_BACKOFF_H
#define ARCH_COMMON_BACKOFF_H

#include <boot/boot_info.h>

#define BACKOFF_SPINS 64U
#define BACKOFF_STEPS_PER_SECOND 100000
#define BACKOFF_MAX_STEPS 50U

struct backoff {
	u64 last_turn;
	unsigned int turns; /* of the current wait */
};

/* Returns when this turn's nap is to end, or 0 for none. */
static __always_inline u64 backoff_begin_turn(struct backoff *wait)
{
	u64 step = boot_info.counter_hz / BACKOFF_STEPS_PER_SECOND;
	u64 now = bs_counter();

	if (now - wait->last_turn > step)
		wait->turns = 0;
	if (wait->turns < BACKOFF_SPINS + BACKOFF_MAX_STEPS)
		wait->turns++;
	return wait->turns > BACKOFF_SPINS ?
		       now + (wait->turns - BACKOFF_SPINS) * step :
		       0;
}

static __always_inline void backoff_end_turn(struct backoff *wait)
{
	wait->last_turn = bs_counter();
}

#endif
