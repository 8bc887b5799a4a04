// SPDX-License-Identifier: MIT
#include "rtos.h"

#define PSCI_CPU_ON 0xc4000003

struct thread *current(void)
{
	struct thread *thread;

	__asm__ volatile("mrs %0, tpidr_el1" : "=r"(thread));
	return thread;
}

void set_current(struct thread *thread)
{
	__asm__ volatile("msr tpidr_el1, %0" : : "r"(thread) : "memory");
}

void run_on(void *stack_end, void (*function)(void))
{
	__asm__ volatile("mov sp, %0; mov x29, #0; blr %1"
			 :
			 : "r"(stack_end), "r"(function)
			 : "memory");
	__builtin_unreachable();
}

void start_second_cpu(void)
{
	extern char reset[];

	__asm__ volatile("dsb sy; mov x0, %0; mov x1, #1; mov x2, %1; hvc #0"
			 :
			 : "r"((long)PSCI_CPU_ON), "r"(reset)
			 : "x0", "x1", "x2", "x3", "memory");
}
