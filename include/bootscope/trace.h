/* SPDX-License-Identifier: MIT */
/* The tracer. "make lib" joins its parts into the header that is installed. */
#ifndef BOOTSCOPE_TRACE_H
#define BOOTSCOPE_TRACE_H

#include <bootscope/control.h>
#include <bootscope/port.h>
#include <bootscope/sites.h>

#if __has_include(<trace/internals.h>)
#include <trace/internals.h>
#endif

#endif
