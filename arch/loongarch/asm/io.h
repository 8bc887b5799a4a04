/* SPDX-License-Identifier: MIT */
#ifndef ASM_IO_H
#define ASM_IO_H

#define IO_AFTER_READ "dbar 0"
#define IO_BEFORE_WRITE "dbar 0"

#include <arch/common/mmio.h>

#endif
