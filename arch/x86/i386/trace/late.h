/* SPDX-License-Identifier: MIT */
#ifndef ARCH_TRACE_LATE_H
#define ARCH_TRACE_LATE_H

/*
 * To realign its stack, GCC may build a function's frame on a copy of the return
 * address, and keep the sp that it came with in %ecx or %edi. Such a prologue has this
 * for its above_fp. That is too large for the cache, so the shortcut never takes it.
 */
#define BS_REALIGNED 0x10000

#define OPCODE_PUSH_EDI 0x57 /* its first instruction, if it uses that one */

#endif
