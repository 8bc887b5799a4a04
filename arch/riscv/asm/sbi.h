/* SPDX-License-Identifier: MIT */
/* Calls to the firmware, by the RISC-V Supervisor Binary Interface. */
#ifndef ASM_SBI_H
#define ASM_SBI_H

#include <lib/base.h>

/* Each is an extension and one of its functions. */
#define SBI_CONSOLE_PUTCHAR 0x01, 0
#define SBI_GET_SPEC_VERSION 0x10, 0
#define SBI_SET_TIMER 0x54494d45, 0
#define SBI_SEND_IPI 0x735049, 0
#define SBI_HART_START 0x48534d, 0
#define SBI_SYSTEM_RESET 0x53525354, 0

struct sbi_result {
	long error, value;
};

static __always_inline struct sbi_result sbi_call(unsigned long extension,
						  unsigned long function,
						  unsigned long first,
						  unsigned long second,
						  unsigned long third)
{
	register unsigned long a0 __asm__("a0") = first;
	register unsigned long a1 __asm__("a1") = second;
	register unsigned long a2 __asm__("a2") = third;
	register unsigned long a6 __asm__("a6") = function;
	register unsigned long a7 __asm__("a7") = extension;

	__asm__ volatile("ecall"
			 : "+r"(a0), "+r"(a1)
			 : "r"(a2), "r"(a6), "r"(a7)
			 : "memory");
	return (struct sbi_result){ (long)a0, (long)a1 };
}

#endif
