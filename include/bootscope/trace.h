/* SPDX-License-Identifier: MIT */
/* The tracer. "make lib" joins its parts into the header that is installed. */
#ifndef BOOTSCOPE_TRACE_H
#define BOOTSCOPE_TRACE_H

#include <bootscope/control.h>
#include <bootscope/port.h>
#include <bootscope/sites.h>

/* Code that is built against the whole tree can embed the tracer's structures. */
#if __has_include(<trace/core/cpu.h>)
#include <trace/core/cpu.h>
#include <trace/format/layout.h>
#include <trace/format/tables.h>
#include <lib/text.h>

extern struct bs_symtab bs_image;
#endif

#endif
