/* SPDX-License-Identifier: MIT */
/* How PSCI and semihosting are called. */
#ifndef ASM_FIRMWARE_H
#define ASM_FIRMWARE_H

#include <lib/base.h>

#define PSCI_CPU_ON 0x84000003
#define SEMIHOSTING_EXIT 0x20 /* with a status */

static __always_inline long call_firmware(bool by_smc, u32 function, u32 a,
					  u32 b, u32 c)
{
	register u32 r0 __asm__("r0") = function;
	register u32 r1 __asm__("r1") = a;
	register u32 r2 __asm__("r2") = b;
	register u32 r3 __asm__("r3") = c;

	__asm__ volatile(
		"dsb sy; cmp %4, #0; beq 1f; smc #0; b 2f; 1: hvc #0; 2:"
		: "+r"(r0), "+r"(r1), "+r"(r2), "+r"(r3)
		: "r"((u32)by_smc)
		: "cc", "memory");
	return (long)r0;
}

/* The number is Thumb's. */
static __always_inline void call_host(u32 operation, const void *block)
{
	register u32 r0 __asm__("r0") = operation;
	register const void *r1 __asm__("r1") = block;

	__asm__ volatile("svc #0xab" : "+r"(r0) : "r"(r1) : "lr", "memory");
}

#endif
