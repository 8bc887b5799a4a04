/* SPDX-License-Identifier: MIT */
#ifndef KERNEL_ERRORS_H
#define KERNEL_ERRORS_H

#include <lib/text.h>

/* Such as EIO; 0 unless it is a common one. */
int errno_named(struct bs_span name);

#endif
