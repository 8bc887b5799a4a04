/* SPDX-License-Identifier: MIT */
/* The part of <lib/cpu.h> that every PowerPC has. */
#ifndef ARCH_POWERPC_CACHE_H
#define ARCH_POWERPC_CACHE_H

#include <lib/base.h>

static __always_inline void bs_refetch(void)
{
	__asm__ volatile("isync" ::: "memory");
}

static __always_inline void bs_write_back(unsigned long address)
{
	__asm__ volatile("dcbst 0, %0" : : "r"(address) : "memory");
}

static __always_inline void bs_finish_write_back(void)
{
	__asm__ volatile("sync" ::: "memory");
}

#endif
