/* SPDX-License-Identifier: MIT */
#ifndef INITCALLS_INITCALLS_H
#define INITCALLS_INITCALLS_H

#include <bootscope/trace.h>
#include <kernel/kernel.h>

/* The levels and initcalls that have begun. */
extern struct bs_boot boot_record;

void do_initcalls(void);
/* Prints the levels that have begun, if trace_bootlevel asks for it. */
void show_boot_levels(struct bs_out *out);

#endif
