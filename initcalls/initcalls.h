/* SPDX-License-Identifier: MIT */
#ifndef INITCALLS_INITCALLS_H
#define INITCALLS_INITCALLS_H

#include <bootscope/trace.h>
#include <kernel/kernel.h>

/* The levels and initcalls that have begun. */
extern struct bs_boot boot_record;

/* After a reset: empties the record unless it is a true one. */
void check_old_boot_record(void);
void begin_boot_record(void);

void do_initcalls(void);
/* It is timed, watched and listed like the others; but not again for the same result. */
int do_module_initcall(initcall_t fn, const int *listed_result);
/* Prints the levels that have begun, if trace_bootlevel asks for it. */
void show_boot_levels(struct bs_out *out);
/* One line, with the level and the initcall that have not ended. */
void show_boot_progress(struct bs_out *out);

#endif
