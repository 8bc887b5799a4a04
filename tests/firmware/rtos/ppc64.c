// SPDX-License-Identifier: MIT
#include "rtos.h"

#define H_RTAS 0xf000
#define RTAS_START_CPU 0x2006 /* QEMU's own number */
#define RESET 0x100

#if _CALL_ELF == 1
#define CODE_IN_R12 "ld 12, 0(%1)"
#else
#define CODE_IN_R12 "mr 12, %1"
#endif

struct thread *current(void)
{
	struct thread *thread;

	__asm__ volatile("mr %0, 13" : "=r"(thread));
	return thread;
}

void set_current(struct thread *thread)
{
	__asm__ volatile("mr 13, %0" : : "r"(thread) : "memory");
}

void run_on(void *stack_end, void (*function)(void))
{
	__asm__ volatile("addi 1, %0, -112; " CODE_IN_R12 "; mtctr 12; bctrl"
			 :
			 : "b"(stack_end), "b"(function)
			 : "r12", "memory");
	__builtin_unreachable();
}

void start_second_cpu(void)
{
	/* The service, how many arguments and results follow, the CPU and where. */
	unsigned int call[7] = { RTAS_START_CPU, 3, 1, 1, RESET };

	for (int i = 0; i < 5 && __BYTE_ORDER__ != __ORDER_BIG_ENDIAN__; i++)
		call[i] = __builtin_bswap32(call[i]);
	__asm__ volatile("sync; mr 3, %0; mr 4, %1; sc 1"
			 :
			 : "r"((long)H_RTAS), "r"(call)
			 : "r3", "r4", "memory");
}
