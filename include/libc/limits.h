/* SPDX-License-Identifier: MIT */
/* The compiler has them all. Without this name, GCC's goes on to the host's C library. */
#define _LIBC_LIMITS_H_
#include_next <limits.h>
