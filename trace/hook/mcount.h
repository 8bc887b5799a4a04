/* SPDX-License-Identifier: MIT */
/* The way in where -pg makes its call after the prologue. */
#ifndef TRACE_MCOUNT_H
#define TRACE_MCOUNT_H

#include <trace/hook/hook.h>
#include <trace/hook/prologue.h>

/*
 * A row of the cache of prologues, picked by the ip. _mcount takes it apart with
 * shifts or loads. It takes the CPU's lock to store one. Where it is two words, it takes
 * that to read one too, and with several CPUs the shared lock.
 */
#define BS_KNOWN_PROLOGUE(recorded_ip, length, key, above_fp)             \
	((u64)(above_fp) << 48 | (u64)(key) << 45 | (u64)(length) << 32 | \
	 (recorded_ip))

void bs_find_args(struct bs_regs *regs, const unsigned long *saved);

/* @slot holds the function's return address, if its prologue shows a frame. */
void bs_mcount(unsigned long ip, unsigned long *slot, unsigned long fp,
	       unsigned long sp, const unsigned long *saved);

#endif
