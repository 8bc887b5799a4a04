/* SPDX-License-Identifier: MIT */
/* For the architectures whose patched code branches straight to a trampoline. */
#ifndef ARCH_COMMON_TRAMPOLINES_H
#define ARCH_COMMON_TRAMPOLINES_H

#include <trace/core/cpu.h>

extern const char bs_function_trampoline[], bs_graph_trampoline[];
extern const char bs_stack_trampoline[], bs_general_trampoline[];

/* 0 for BS_HOOK_NONE. */
static __always_inline unsigned long bs_trampoline(unsigned int hook)
{
	static const char *const trampolines[] = {
		[BS_HOOK_FUNCTION] = bs_function_trampoline,
		[BS_HOOK_GRAPH] = bs_graph_trampoline,
		[BS_HOOK_STACK] = bs_stack_trampoline,
		[BS_HOOK_GENERAL] = bs_general_trampoline,
	};

	return (unsigned long)trampolines[hook];
}

#endif
