/* SPDX-License-Identifier: MIT */
/* Lets each architecture's host/code.c include the guest's reader of prologues. */
#ifndef TOOLS_LIB_PROLOGUE_H
#define TOOLS_LIB_PROLOGUE_H

#include <tools/lib/code.h>

/* Each includer's definitions are its own. */
#define BS_PROLOGUE_LINKAGE static __attribute__((__unused__))
#include <trace/hook/prologue.h>

static inline bool reads_prologue(const u8 *ip)
{
	const unsigned long signed_address = ~(unsigned long)ip;
	struct bs_prologue prologue;

	return bs_read_prologue((unsigned long)ip, &signed_address, &prologue);
}

#endif
