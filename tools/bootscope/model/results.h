/* SPDX-License-Identifier: MIT */
/* Which results say that a call failed. */
#ifndef TOOLS_BOOTSCOPE_MODEL_RESULTS_H
#define TOOLS_BOOTSCOPE_MODEL_RESULTS_H

#include <tools/bootscope/model/calls.h>

#define EPROBE_DEFER 517

/* What a call returned, if that is a negative int or an error pointer; or 0. */
int negative_result(const struct boot *boot, const struct call *call);
/* The same, if it is in the errnos' range or the firmware names it as an error. */
int call_error(const struct boot *boot, const struct call *call);
/* What a call returned, if that is an enumerator of results and no kind of success; or 0. */
int bad_status(const struct boot *boot, const struct call *call);

#endif
