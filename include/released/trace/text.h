/* SPDX-License-Identifier: MIT */
/* The old name of lib/text.h, for an APP written against 0.1.0. */
#ifndef RELEASED_TRACE_TEXT_H
#define RELEASED_TRACE_TEXT_H

#include <lib/text.h>

#endif
