/* SPDX-License-Identifier: MIT */
#ifndef ARCH_TRACE_TRAMPOLINES_H
#define ARCH_TRACE_TRAMPOLINES_H

/* On i386: the stack that a trampoline takes for all registers, and to mask. */
#define BS_ALL_REGISTERS 32
#define BS_MASKED_PUSH (BS_ALL_REGISTERS + 4)
/* What the stub for @offset into a return hook puts in %cl: see shortcuts.inc. */
#define BS_STUB_VALUE(offset, pushed) ((offset) - (pushed)-1)

#ifndef __ASSEMBLER__
#include <trace/hook/trampolines.h>

extern const char bs_function_resume[], bs_graph_resume[];
extern const char bs_stack_mask[], bs_general_resume[], bs_return[];
extern const char bs_stack_popped[]; /* on i386 */
#endif

#endif
