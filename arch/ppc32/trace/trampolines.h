/* SPDX-License-Identifier: MIT */
#ifndef ARCH_TRACE_TRAMPOLINES_H
#define ARCH_TRACE_TRAMPOLINES_H

#include <trace/hook/trampolines.h>

/*
 * A site is "mflr r0", which never changes, and then a nop or a call. These are
 * the branches that leave the trampolines that mask.
 */
extern const char bs_function_resume[], bs_stack_resume[], bs_resume[];
extern const char bs_hooked_resume[], bs_return[];

#endif
