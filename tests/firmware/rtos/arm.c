// SPDX-License-Identifier: MIT
#include "rtos.h"

#define PSCI_CPU_ON 0x84000003

/* In TPIDRPRW. */
struct thread *current(void)
{
	struct thread *thread;

	__asm__ volatile("mrc p15, 0, %0, c13, c0, 4" : "=r"(thread));
	return thread;
}

void set_current(struct thread *thread)
{
	__asm__ volatile("mcr p15, 0, %0, c13, c0, 4"
			 :
			 : "r"(thread)
			 : "memory");
}

void run_on(void *stack_end, void (*function)(void))
{
	__asm__ volatile("mov sp, %0; blx %1"
			 :
			 : "r"(stack_end), "r"(function)
			 : "memory");
	__builtin_unreachable();
}

void start_second_cpu(void)
{
	extern char reset[];

	__asm__ volatile("dsb sy; mov r0, %0; mov r1, #1; mov r2, %1; hvc #0"
			 :
			 : "r"(PSCI_CPU_ON), "r"(reset)
			 : "r0", "r1", "r2", "r3", "memory");
}
