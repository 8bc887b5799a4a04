/* SPDX-License-Identifier: MIT */
/* <trace/core/cpu.h> says what these mean. */
#ifndef ARCH_TRACE_ARCH_H
#define ARCH_TRACE_ARCH_H

#define BS_IP_OFFSET 5
#define BS_CALL_PUSH __SIZEOF_LONG__
#define BS_ENTRY_SLACK 10 /* an endbr and an indirect call */
#define BS_SHARES_SP 0
#define BS_LOCKS_BY_SWAP 1

#ifdef __x86_64__
#define BS_ELF_MACHINE 62 /* EM_X86_64 */
#define BS_NR_ARGS 6
#define BS_SP_BIAS 24
#define BS_NR_PROLOGUES 0
#else
#define BS_ELF_MACHINE 3 /* EM_386 */
#define BS_NR_ARGS 3 /* %eax, %edx and %ecx, in regparm's order */
#define BS_STACK_ARGS 8
#define BS_POP_MASK 0x7c
#define BS_SP_BIAS 0
#define BS_NR_PROLOGUES 256
/* Only some firmware runs the four instructions that find a GOT, so half are counted. */
#define bs_match_mcount_frame() __asm__ volatile("nop; nop" : : : "ebx")
#endif

#include <lib/cpu.h>
#include <trace/core/cpu.h>

#endif
