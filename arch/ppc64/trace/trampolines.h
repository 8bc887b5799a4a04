/* SPDX-License-Identifier: MIT */
#ifndef ARCH_TRACE_TRAMPOLINES_H
#define ARCH_TRACE_TRAMPOLINES_H

#include <trace/hook/trampolines.h>

/* The branches that leave them, each right after an unmasking. */
extern const char bs_function_resume[], bs_resume[], bs_hooked_resume[];
extern const char bs_return[];

#endif
