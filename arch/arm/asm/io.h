/* SPDX-License-Identifier: MIT */
#ifndef ASM_IO_H
#define ASM_IO_H

#define IO_AFTER_READ "dmb osh"
#define IO_BEFORE_WRITE "dmb osh"

#include <arch/common/mmio.h>

#endif
