/* SPDX-License-Identifier: MIT */
/* <trace/core/cpu.h> says what these mean. */
#ifndef ARCH_TRACE_ARCH_H
#define ARCH_TRACE_ARCH_H

#define BS_LOCKS_BY_SWAP 1 /* real mode has the caches on */
#define BS_HAS_ENTRY_DEADLINE 1

#include <lib/cpu.h>
#include <trace/core/cpu.h>

#define BS_ELF_MACHINE 21 /* EM_PPC64 */
#define BS_NR_ARGS 8
#define BS_IP_OFFSET 4
#define BS_SP_BIAS 0
#define BS_CALL_PUSH 0
#define BS_ENTRY_SLACK 16 /* finding the TOC, mflr and bl */
#define BS_SHARES_SP 0
#define BS_NR_PROLOGUES 0

#endif
