/* SPDX-License-Identifier: MIT */
#ifndef BOOT_PARAMS_H
#define BOOT_PARAMS_H

#include <kernel/kernel.h>

/* Like __setup(), but it takes effect before the tracer starts. */
#define early_setup(text, fn)                          \
	TABLE_ENTRY(const struct kernel_param, params, \
		    __setup_##fn) = { text, fn, true }

/* A parameter that is on when bare, and also takes =0 or =1. */
#define flag_setup(text, variable)                     \
	static int __init set_##variable(char *value)  \
	{                                              \
		return param_flag(value, &(variable)); \
	}                                              \
	early_setup(text, set_##variable)

void parse_params(bool early);

/* For handlers: the whole parameter, and one line that quotes it. Returns 1. */
const char *param_text(void);
int __printf(1, 2) param_warn(const char *fmt, ...);
/* The same once the files are there, unless they have @module; or for NULL, any. */
int param_warn_unless_for(const char *module, const char *cause);
void warn_of_params_for_no_module(void);
int param_flag(const char *value, bool *flag);
/* A number with an optional K, M or G. */
bool parse_size(const char *text, u64 *size);

#endif
