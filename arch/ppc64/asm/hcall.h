/* SPDX-License-Identifier: MIT */
/* Calls to the hypervisor, as PAPR numbers them. */
#ifndef ASM_HCALL_H
#define ASM_HCALL_H

#include <lib/base.h>

#define H_REMOVE 0x04
#define H_ENTER 0x08
#define H_LOGICAL_CI_LOAD 0x3c
#define H_LOGICAL_CI_STORE 0x40
#define H_GET_TERM_CHAR 0x54
#define H_PUT_TERM_CHAR 0x58
#define H_EOI 0x64
#define H_CPPR 0x68
#define H_IPI 0x6c
#define H_XIRR 0x74
#define H_CEDE 0xe0
#define H_CONFER 0xe4
#define H_SET_MODE 0x31c

#define H_SUCCESS 0
#define H_BUSY 1

struct hcall_result {
	long status;
	u64 out[3];
};

/* Inline, so that code that must not be traced can use it. */
static __always_inline struct hcall_result hcall(u64 number, u64 a, u64 b,
						 u64 c, u64 d)
{
	register u64 r3 __asm__("r3") = number;
	register u64 r4 __asm__("r4") = a;
	register u64 r5 __asm__("r5") = b;
	register u64 r6 __asm__("r6") = c;
	register u64 r7 __asm__("r7") = d;

	__asm__ volatile("sc 1"
			 : "+r"(r3), "+r"(r4), "+r"(r5), "+r"(r6), "+r"(r7)
			 :
			 : "r0", "r8", "r9", "r10", "r11", "r12", "ctr", "xer",
			   "cr0", "cr1", "cr5", "cr6", "cr7", "memory");
	return (struct hcall_result){ (long)r3, { r4, r5, r6 } };
}

#endif
