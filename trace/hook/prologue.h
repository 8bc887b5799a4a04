/* SPDX-License-Identifier: MIT */
/*
 * By the time of -pg's call, a function may have moved sp and its arguments.
 * Its own instructions say how. "bootscope check" reads them with the same code.
 */
#ifndef TRACE_PROLOGUE_H
#define TRACE_PROLOGUE_H

#include <trace/format/record.h>

/* _mcount saves the registers by their numbers. Those it has used hold junk. */
#define BS_NR_REGS 32

/* What signs the return address. _mcount tests the bits. */
enum bs_key { BS_NO_KEY, BS_KEY_A = 4, BS_NO_KEY_YET, BS_KEY_B };

struct bs_prologue {
	unsigned long entry;
	unsigned long above_fp; /* up to the sp that it returns with */
	enum bs_key key;
};

/* Where each argument is, as instructions move it about. */
struct bs_arg_map {
	u8 holds[BS_NR_REGS]; /* 1 + the argument in each register, or 0 */
	struct {
		const void *address;
		unsigned int size;
	} stored[BS_MAX_ARGS];
};

#ifndef BS_PROLOGUE_LINKAGE
#define BS_PROLOGUE_LINKAGE
#endif

/* The architecture's. False unless the code before @ip makes a frame with @slot. */
BS_PROLOGUE_LINKAGE bool bs_read_prologue(unsigned long ip,
					  const unsigned long *slot,
					  struct bs_prologue *prologue);
/* Fills @map, in which all is 0, for the instructions from @entry to the call. */
BS_PROLOGUE_LINKAGE void bs_follow_args(unsigned long entry, unsigned long ip,
					const unsigned long *saved,
					struct bs_arg_map *map);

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

#endif
