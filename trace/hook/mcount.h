/* SPDX-License-Identifier: MIT */
/*
 * Where -pg makes its call after the prologue, the function has moved sp and
 * perhaps its arguments. Its own instructions say how.
 */
#ifndef TRACE_MCOUNT_H
#define TRACE_MCOUNT_H

#include <trace/hook/hook.h>

/*
 * A row of the cache that follows the state, picked by the ip. It is one word,
 * so any CPU may store it, and _mcount takes it apart with shifts.
 */
#define BS_KNOWN_PROLOGUE(recorded_ip, length, above_fp) \
	((u64)(above_fp) << 48 | (u64)(length) << 32 | (recorded_ip))

/* _mcount saves the registers by their numbers. Those it has used hold junk. */
#define BS_NR_REGS 32

struct bs_prologue {
	unsigned long entry;
	unsigned long
		above_fp; /* up to the sp that the function returns with */
};

/* Where each argument is, as instructions move it about. */
struct bs_arg_map {
	u8 holds[BS_NR_REGS]; /* 1 + the argument in each register, or 0 */
	struct {
		const void *address;
		unsigned int size;
	} stored[BS_MAX_ARGS];
};

/* The architecture's. False if the code before @ip is not understood. */
bool bs_read_prologue(unsigned long ip, struct bs_prologue *prologue);
/* Fills @map, in which all is 0, for the instructions from @entry to the call. */
void bs_follow_args(unsigned long entry, unsigned long ip,
		    const unsigned long *saved, struct bs_arg_map *map);

static __always_inline void bs_note_store(struct bs_arg_map *map,
					  unsigned int reg,
					  unsigned long address,
					  unsigned int size)
{
	if (map->holds[reg]) {
		map->stored[map->holds[reg] - 1].address = (void *)address;
		map->stored[map->holds[reg] - 1].size = size;
	}
}

void bs_find_args(struct bs_regs *regs, const unsigned long *saved);

/* @slot holds the function's return address, or is NULL if it is not found. */
void bs_mcount(unsigned long ip, unsigned long *slot, unsigned long fp,
	       unsigned long sp, const unsigned long *saved);

#endif
