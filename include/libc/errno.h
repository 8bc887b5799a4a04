/* SPDX-License-Identifier: MIT */
#ifndef LIBC_ERRNO_H
#define LIBC_ERRNO_H

#include <bootscope/errno.h>

/* Each thread has its own. */
int *__errno_location(void);
#define errno (*__errno_location())

#endif
