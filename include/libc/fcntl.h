/* SPDX-License-Identifier: MIT */
/* Libraries include it whether or not they use files. There are no descriptors here. */
#ifndef LIBC_FCNTL_H
#define LIBC_FCNTL_H

#include <sys/types.h>

#endif
