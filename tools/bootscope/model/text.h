/* SPDX-License-Identifier: MIT */
/* A boot's values in words. Each text lasts for a few calls. */
#ifndef BOOTSCOPE_MODEL_TEXT_H
#define BOOTSCOPE_MODEL_TEXT_H

#include <tools/bootscope/model/calls.h>

const char *time_text(const struct boot *boot, u64 ns);
const char *errno_name(int error);
const char *errno_text(int error);
/* The name of @error where it comes from @function, or NULL; and the same with its number. */
const char *error_name(const struct boot *boot, size_t function, int error);
/* The same, from --errors alone. */
const char *users_error_name(const struct boot *boot, size_t function,
			     int error);
const char *error_text(const struct boot *boot, size_t function, int error);
const char *event_text(const struct boot *boot, const struct bs_event *event);
/* "" if they were not recorded. */
const char *arguments_text(const struct boot *boot,
			   const struct bs_event *entry);
/* What the function at @ip returned; "" if it has no value. */
const char *value_text(const struct boot *boot, u32 ip, u64 value);

#endif
