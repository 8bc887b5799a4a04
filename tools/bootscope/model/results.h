/* SPDX-License-Identifier: MIT */
/* Which results say that a call failed. */
#ifndef TOOLS_BOOTSCOPE_MODEL_RESULTS_H
#define TOOLS_BOOTSCOPE_MODEL_RESULTS_H

#include <tools/bootscope/model/calls.h>

/* Beyond the errnos, as Mbed TLS's errors are. But so is many a measurement. */
static inline bool is_wide(s64 error)
{
	return error < -BS_MAX_ERRNO;
}

/* What a call returned, if that is a negative int or an error pointer; or 0. */
int negative_result(const struct boot *boot, const struct call *call);
/* The same, if it is in the errnos' range or the firmware names it as an error. */
int call_error(const struct boot *boot, const struct call *call);
/* Of an enumerator from the function at @ip: it is no mode or size, and no kind of success. */
bool says_failure(const struct boot *boot, u32 ip, u64 value);
/* What a call returned, if it says that; or 0. */
int bad_status(const struct boot *boot, const struct call *call);

#endif
