/* SPDX-License-Identifier: MIT */
#ifndef ASM_IO_H
#define ASM_IO_H

#include <trace/base.h>

#define DEFINE_IO(bits)                                                    \
	static __always_inline u##bits ioread##bits(unsigned long address) \
	{                                                                  \
		u##bits value = *(volatile u##bits *)address;              \
                                                                           \
		__asm__ volatile("fence i, iorw" ::: "memory");            \
		return value;                                              \
	}                                                                  \
	static __always_inline void iowrite##bits(u##bits value,           \
						  unsigned long address)   \
	{                                                                  \
		__asm__ volatile("fence iorw, o" ::: "memory");            \
		*(volatile u##bits *)address = value;                      \
	}

DEFINE_IO(8)
DEFINE_IO(16)
DEFINE_IO(32)

#endif
