/* SPDX-License-Identifier: MIT */
/*
 * A 64-bit number that any CPU or handler may read, also while it is half stored.
 * Readers never wait for the writer, which they may have interrupted: they turn to
 * a spare copy. Where one store is enough, it is just the number.
 */
#ifndef LIB_LATCH_H
#define LIB_LATCH_H

#include <lib/base.h>

/* Whether 64 bits take two loads or stores. */
#define BS_TEARS (__SIZEOF_LONG__ < 8)

struct bs_latch {
	u64 value;
	u64 spare[BS_TEARS];
	u32 turn[BS_TEARS]; /* odd while @value changes */
};

static __always_inline u64 bs_read_latch(const struct bs_latch *latch)
{
	u64 value;
	u32 turn;

	if (!BS_TEARS)
		return READ_ONCE(latch->value);
	do {
		turn = READ_ONCE(*latch->turn);
		__atomic_thread_fence(__ATOMIC_ACQUIRE);
		value = READ_ONCE(*(turn & 1 ? latch->spare : &latch->value));
		__atomic_thread_fence(__ATOMIC_ACQUIRE);
	} while (turn != READ_ONCE(*latch->turn));
	return value;
}

static __always_inline void bs_write_latch(struct bs_latch *latch, u64 value)
{
	if (!BS_TEARS) {
		WRITE_ONCE(latch->value, value);
		return;
	}
	/* Again, if a second writer has left a half of its own. */
	do {
		WRITE_ONCE(*latch->spare, value);
		smp_mb();
		WRITE_ONCE(*latch->turn, *latch->turn | 1);
		smp_mb();
		WRITE_ONCE(latch->value, value);
		smp_mb();
		WRITE_ONCE(*latch->turn, (*latch->turn | 1) + 1);
		smp_mb();
	} while (READ_ONCE(latch->value) != value);
}

#endif
