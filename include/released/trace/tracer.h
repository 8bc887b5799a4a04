/* SPDX-License-Identifier: MIT */
/* The tracer's state, for an APP written against 0.1.0. */
#ifndef RELEASED_TRACE_TRACER_H
#define RELEASED_TRACE_TRACER_H

#include <trace/core/state.h>

#endif
