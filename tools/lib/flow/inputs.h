/* SPDX-License-Identifier: MIT */
/* Finds the functions whose result nothing that ran before them can change. */
#ifndef TOOLS_LIB_FLOW_INPUTS_H
#define TOOLS_LIB_FLOW_INPUTS_H

#include <tools/lib/image.h>

struct input_search;

struct input_search *begin_input_search(const struct image *image);
void end_input_search(struct input_search *search);
/* It depends on no argument, no device and no memory that can be written. Nor do the callees whose results it uses. */
bool has_fixed_result(struct input_search *search,
		      const struct function *function);

#endif
