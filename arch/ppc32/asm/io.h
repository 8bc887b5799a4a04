/* SPDX-License-Identifier: MIT */
#ifndef ASM_IO_H
#define ASM_IO_H

#define IO_AFTER_READ "sync"
#define IO_BEFORE_WRITE "sync"

#include <arch/common/mmio.h>

/* For the SoC's own registers. */
#define ioread32be(address) __builtin_bswap32(ioread32(address))
#define iowrite32be(value, address) iowrite32(__builtin_bswap32(value), address)

#endif
