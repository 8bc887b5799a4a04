/* SPDX-License-Identifier: MIT */
/*
 * Addresses below PORT_LIMIT are I/O ports: no device has memory there. The CPU
 * keeps ports and uncached memory in order with other accesses, so only the
 * compiler needs a barrier.
 */
#ifndef ASM_IO_H
#define ASM_IO_H

#include <lib/base.h>

#define PORT_LIMIT 0x10000

#define DEFINE_IO(bits)                                                    \
	static __always_inline u##bits ioread##bits(unsigned long address) \
	{                                                                  \
		u##bits value;                                             \
                                                                           \
		if (address < PORT_LIMIT)                                  \
			__asm__ volatile("in %w1, %0"                      \
					 : "=a"(value)                     \
					 : "d"(address)                    \
					 : "memory");                      \
		else                                                       \
			__asm__ volatile("mov (%1), %0"                    \
					 : "=q"(value)                     \
					 : "r"(address)                    \
					 : "memory");                      \
		return value;                                              \
	}                                                                  \
	static __always_inline void iowrite##bits(u##bits value,           \
						  unsigned long address)   \
	{                                                                  \
		if (address < PORT_LIMIT)                                  \
			__asm__ volatile("out %0, %w1"                     \
					 :                                 \
					 : "a"(value), "d"(address)        \
					 : "memory");                      \
		else                                                       \
			__asm__ volatile("mov %0, (%1)"                    \
					 :                                 \
					 : "q"(value), "r"(address)        \
					 : "memory");                      \
	}

DEFINE_IO(8)
DEFINE_IO(16)
DEFINE_IO(32)

#endif
