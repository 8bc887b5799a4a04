// SPDX-License-Identifier: MIT
#include "rtos.h"

/* The low half of where the second CPU is to start, in QEMU's spin table. */
#define RELEASE_ADDRESS ((void (*volatile *)(void))0xef000024)

void reset(void);

struct thread *current(void)
{
	struct thread *thread;

	__asm__ volatile("mr %0, 2" : "=r"(thread));
	return thread;
}

void set_current(struct thread *thread)
{
	__asm__ volatile("mr 2, %0" : : "r"(thread) : "memory");
}

void run_on(void *stack_end, void (*function)(void))
{
	__asm__ volatile("addi 1, %0, -16; mtctr %1; bctrl"
			 :
			 : "b"(stack_end), "r"(function)
			 : "memory");
	__builtin_unreachable();
}

void start_second_cpu(void)
{
	__asm__ volatile("sync" ::: "memory");
	*RELEASE_ADDRESS = reset;
}
