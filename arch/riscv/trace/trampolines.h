/* SPDX-License-Identifier: MIT */
#ifndef ARCH_TRACE_TRAMPOLINES_H
#define ARCH_TRACE_TRAMPOLINES_H

/*
 * A site is "auipc t0, hi" and then a nop or "jalr t0, lo(t0)". The auipc never
 * changes, so a thread that is preempted between the two is right whatever the
 * second becomes.
 *
 * That leaves the jalr a window of 4 KiB, whose edges fall anywhere, in which to
 * find every hook. So bs_vectors holds a jump to each trampoline, twice over,
 * and the auipc aims at the second copy. If the window ends before a jump in
 * that copy, it has the same jump in the first.
 */
#define BS_VECTOR_SIZE 24
#define BS_INSN_AUIPC_T0 0x00000297
#define BS_INSN_JALR_T0_T0 0x000282e7

extern const char bs_vectors[], bs_hooked_resume[], bs_return[];

#endif
