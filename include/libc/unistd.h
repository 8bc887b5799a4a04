/* SPDX-License-Identifier: MIT */
/* Libraries include it whether or not they use files. There are no descriptors here. */
#ifndef LIBC_UNISTD_H
#define LIBC_UNISTD_H

#include <sys/types.h>

#endif
