/* SPDX-License-Identifier: MIT */
#ifndef ARCH_TRACE_TRAMPOLINES_H
#define ARCH_TRACE_TRAMPOLINES_H

#include <trace/hook/trampolines.h>

extern const char bs_resume[], bs_return[];

#endif
