/* SPDX-License-Identifier: MIT */
/* Lets each architecture's host/code.c include the guest's reader of prologues. */
#ifndef TOOLS_LIB_PROLOGUE_H
#define TOOLS_LIB_PROLOGUE_H

#include <tools/lib/code.h>

struct bs_prologue;
struct bs_arg_map;

/* These come first, so that the definitions are the includer's own. */
static bool bs_read_prologue(unsigned long ip, const unsigned long *slot,
			     struct bs_prologue *prologue);
static __attribute__((__unused__)) void bs_follow_args(
	unsigned long entry, unsigned long ip, const unsigned long *saved,
	struct bs_arg_map *map);

#include <trace/hook/prologue.h>

static inline bool reads_prologue(const u8 *ip)
{
	const unsigned long signed_address = ~(unsigned long)ip;
	struct bs_prologue prologue;

	return bs_read_prologue((unsigned long)ip, &signed_address, &prologue);
}

#endif
