/* SPDX-License-Identifier: MIT */
/* For the architectures whose patched code branches straight to a trampoline. */
#ifndef TRACE_TRAMPOLINES_H
#define TRACE_TRAMPOLINES_H

#include <trace/hook/hook.h>

extern const char bs_function_trampoline[], bs_graph_trampoline[];
extern const char bs_stack_trampoline[], bs_general_trampoline[];
extern const char bs_portable_trampoline[], bs_slow_trampoline[];

/* 0 for BS_HOOK_NONE. */
static __always_inline unsigned long bs_trampoline(unsigned int hook)
{
	static const char *const trampolines[] = {
		[BS_HOOK_FUNCTION] = bs_function_trampoline,
		[BS_HOOK_GRAPH] = bs_graph_trampoline,
		[BS_HOOK_STACK] = bs_stack_trampoline,
		[BS_HOOK_GENERAL] = bs_general_trampoline,
		[BS_HOOK_PORTABLE] = bs_portable_trampoline,
		[BS_HOOK_SLOW] = bs_slow_trampoline,
	};

	return (unsigned long)trampolines[hook];
}

/* The same where a branch is short: a module has veneers. */
static __always_inline unsigned long bs_near_trampoline(
	const struct bs_image *image, unsigned int hook)
{
	const struct bs_module_tables *module = bs_tables_of(image);

	return module && hook ? (unsigned long)module->veneers +
					(hook - 1UL) * BS_MODULE_VENEER_SIZE :
				bs_trampoline(hook);
}

#endif
