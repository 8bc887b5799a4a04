/* SPDX-License-Identifier: MIT */
/* What <bootscope/trace.h> also gave an APP written against 0.1.0. */
#ifndef RELEASED_TRACE_INTERNALS_H
#define RELEASED_TRACE_INTERNALS_H

#include <trace/arch.h>
#include <trace/format/layout.h>

#endif
