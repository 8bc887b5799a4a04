/* SPDX-License-Identifier: MIT */
/* The part of <asm/module.h> that every PowerPC has. */
#ifndef ARCH_COMMON_POWERPC_MODULE_H
#define ARCH_COMMON_POWERPC_MODULE_H

#include <lib/base.h>

static __always_inline void publish_code(unsigned long start, size_t size)
{
	/* No line is shorter than this. */
	for (unsigned long at = start; at < start + size; at += 16)
		__asm__ volatile("dcbst 0, %0; sync; icbi 0, %0"
				 :
				 : "r"(at)
				 : "memory");
	__asm__ volatile("sync; isync" ::: "memory");
}

#endif
