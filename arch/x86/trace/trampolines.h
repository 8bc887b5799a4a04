/* SPDX-License-Identifier: MIT */
#ifndef ARCH_TRACE_TRAMPOLINES_H
#define ARCH_TRACE_TRAMPOLINES_H

#include <trace/hook/trampolines.h>

extern const char bs_function_resume[], bs_graph_resume[];
extern const char bs_stack_mask[], bs_general_resume[], bs_return[];

#endif
