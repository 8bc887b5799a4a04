/* SPDX-License-Identifier: MIT */
#ifndef TRACE_STAGE_H
#define TRACE_STAGE_H

#include <trace/core/ring.h>

#define BS_STAGE_FORMAT(is_end) \
	((is_end) ? "End %s boot level" : "Start %s boot level")

/* Of a stage's start and its end. */
extern const struct bs_message_site bs_stage_marks[2];

#endif
