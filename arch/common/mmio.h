/* SPDX-License-Identifier: MIT */
/* Plain loads and stores, ordered by the IO_AFTER_READ and IO_BEFORE_WRITE barriers. */
#ifndef ARCH_COMMON_MMIO_H
#define ARCH_COMMON_MMIO_H

#include <lib/base.h>

/* Devices are little-endian. */
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define IO_ORDER(value)                          \
	_Generic(value, u8                       \
		 : value, u16                    \
		 : __builtin_bswap16(value), u32 \
		 : __builtin_bswap32(value))
#else
#define IO_ORDER(value) (value)
#endif

#define DEFINE_IO(bits)                                                    \
	static __always_inline u##bits ioread##bits(unsigned long address) \
	{                                                                  \
		u##bits value = *(volatile u##bits *)address;              \
                                                                           \
		__asm__ volatile(IO_AFTER_READ ::: "memory");              \
		return IO_ORDER(value);                                    \
	}                                                                  \
	static __always_inline void iowrite##bits(u##bits value,           \
						  unsigned long address)   \
	{                                                                  \
		__asm__ volatile(IO_BEFORE_WRITE ::: "memory");            \
		*(volatile u##bits *)address = IO_ORDER(value);            \
	}

DEFINE_IO(8)
DEFINE_IO(16)
DEFINE_IO(32)

#endif
