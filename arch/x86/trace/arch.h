/* SPDX-License-Identifier: MIT */
/* <trace/core/cpu.h> says what these mean. */
#ifndef ARCH_TRACE_ARCH_H
#define ARCH_TRACE_ARCH_H

#include <lib/cpu.h>
#include <trace/core/cpu.h>

#define BS_ELF_MACHINE 62 /* EM_X86_64 */
#define BS_NR_ARGS 6
#define BS_IP_OFFSET 5
#define BS_SP_BIAS 24
#define BS_CALL_PUSH 8
#define BS_ENTRY_SLACK 10 /* an endbr64 and an indirect call */
#define BS_SHARES_SP 0
#define BS_NR_PROLOGUES 0

#endif
