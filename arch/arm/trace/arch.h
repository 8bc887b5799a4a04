/* SPDX-License-Identifier: MIT */
/* <trace/core/cpu.h> says what these mean. */
#ifndef ARCH_TRACE_ARCH_H
#define ARCH_TRACE_ARCH_H

#include <lib/cpu.h>

/* Many of these CPUs have no counter of their own. */
#define BS_SHORTCUTS_CALL_CLOCK 1

#include <trace/core/cpu.h>

#define BS_ELF_MACHINE 40 /* EM_ARM */
#define BS_NR_ARGS 4
#define BS_IP_OFFSET 7 /* and 8 in ARM code, which the mode bit makes up for */
#define BS_SP_BIAS 40
#define BS_CALL_PUSH 0
#define BS_ENTRY_SLACK 8 /* room for arguments, or a handler's aligning of sp */
#define BS_SHARES_SP 0
#define BS_NR_PROLOGUES 512

#endif
