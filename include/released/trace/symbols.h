/* SPDX-License-Identifier: MIT */
/* For an APP written against 0.1.0, which found the counter's rate in bs_image.hz. */
#ifndef RELEASED_TRACE_SYMBOLS_H
#define RELEASED_TRACE_SYMBOLS_H

#include <trace/tracer.h>

#define bs_image bs_state

#endif
