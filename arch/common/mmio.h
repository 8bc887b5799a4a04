/* SPDX-License-Identifier: MIT */
/* Plain loads and stores, ordered by the IO_AFTER_READ and IO_BEFORE_WRITE barriers. */
#ifndef ARCH_COMMON_MMIO_H
#define ARCH_COMMON_MMIO_H

#include <lib/base.h>

#define DEFINE_IO(bits)                                                    \
	static __always_inline u##bits ioread##bits(unsigned long address) \
	{                                                                  \
		u##bits value = *(volatile u##bits *)address;              \
                                                                           \
		__asm__ volatile(IO_AFTER_READ ::: "memory");              \
		return value;                                              \
	}                                                                  \
	static __always_inline void iowrite##bits(u##bits value,           \
						  unsigned long address)   \
	{                                                                  \
		__asm__ volatile(IO_BEFORE_WRITE ::: "memory");            \
		*(volatile u##bits *)address = value;                      \
	}

DEFINE_IO(8)
DEFINE_IO(16)
DEFINE_IO(32)

#endif
