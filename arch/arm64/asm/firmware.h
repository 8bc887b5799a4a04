/* SPDX-License-Identifier: MIT */
/* How PSCI and semihosting are called. */
#ifndef ASM_FIRMWARE_H
#define ASM_FIRMWARE_H

#include <lib/base.h>

#define PSCI_CPU_ON 0xc4000003
#define SEMIHOSTING_EXIT 0x18 /* with a status */

static __always_inline long call_firmware(bool by_smc, u64 function, u64 a,
					  u64 b, u64 c)
{
	register u64 x0 __asm__("x0") = function;
	register u64 x1 __asm__("x1") = a;
	register u64 x2 __asm__("x2") = b;
	register u64 x3 __asm__("x3") = c;

	__asm__ volatile("dsb sy; cbz %w4, 1f; smc #0; b 2f; 1: hvc #0; 2:"
			 : "+r"(x0), "+r"(x1), "+r"(x2), "+r"(x3)
			 : "r"((u32)by_smc)
			 : "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11",
			   "x12", "x13", "x14", "x15", "x16", "x17", "memory");
	/* A call with a 32-bit number leaves the upper half undefined. */
	return (int)x0;
}

static __always_inline void call_host(u64 operation, const void *block)
{
	register u64 x0 __asm__("x0") = operation;
	register const void *x1 __asm__("x1") = block;

	__asm__ volatile("hlt #0xf000" : "+r"(x0) : "r"(x1) : "memory");
}

#endif
