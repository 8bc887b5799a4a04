/* SPDX-License-Identifier: MIT */
#ifndef ASM_IO_H
#define ASM_IO_H

#define IO_AFTER_READ "fence i, iorw"
#define IO_BEFORE_WRITE "fence iorw, o"

#include <arch/common/mmio.h>

#endif
