/* SPDX-License-Identifier: MIT */
#ifndef TRACE_PERSIST_H
#define TRACE_PERSIST_H

#include <trace/core/engine.h>

u32 bs_settings_sum(void);
u32 bs_cpu_sum(const struct bs_cpu *cpu);

#endif
