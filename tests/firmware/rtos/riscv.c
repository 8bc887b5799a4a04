// SPDX-License-Identifier: MIT
#include "rtos.h"

volatile int second_may_start;

/* Both harts begin at once, so this stands in for the example's reset.S. */
__asm__(".pushsection .reset, \"ax\"; .globl reset\n"
	"reset: csrr t0, mhartid; beqz t0, 2f\n"
	"1: lw t0, second_may_start; beqz t0, 1b; fence\n"
	"2: lla sp, stack_end; call start; .popsection");

struct thread *current(void)
{
	struct thread *thread;

	__asm__ volatile("mv %0, tp" : "=r"(thread));
	return thread;
}

void set_current(struct thread *thread)
{
	__asm__ volatile("mv tp, %0" : : "r"(thread) : "memory");
}

void run_on(void *stack_end, void (*function)(void))
{
	/* A frame pointer that is nobody's. */
	__asm__ volatile("mv t1, %1; mv sp, %0; li s0, 0; jalr t1"
			 :
			 : "r"(stack_end), "r"(function)
			 : "t1", "memory");
	__builtin_unreachable();
}

void start_second_cpu(void)
{
	__atomic_store_n(&second_may_start, 1, __ATOMIC_RELEASE);
}
