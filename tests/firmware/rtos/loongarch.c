// SPDX-License-Identifier: MIT
#include "rtos.h"

volatile int second_may_start;

/* Both CPUs begin at once, so this stands in for the example's reset.S. */
__asm__(".pushsection .reset, \"ax\"; .globl reset\n"
	"reset: csrrd $t0, 0x20; beqz $t0, 2f\n"
	"1: la.pcrel $t0, second_may_start; ld.w $t0, $t0, 0; beqz $t0, 1b; dbar 0\n"
	"2: la.pcrel $sp, stack_end; bl start; .popsection");

/* In the register that the tracer would use, were it lent one. */
struct thread *current(void)
{
	struct thread *thread;

	__asm__ volatile("move %0, $r21" : "=r"(thread));
	return thread;
}

void set_current(struct thread *thread)
{
	__asm__ volatile("move $r21, %0" : : "r"(thread) : "memory");
}

void run_on(void *stack_end, void (*function)(void))
{
	/* A frame pointer that is nobody's. */
	__asm__ volatile(
		"move $t1, %1; move $sp, %0; move $fp, $zero; jirl $ra, $t1, 0"
		:
		: "r"(stack_end), "r"(function)
		: "$t1", "memory");
	__builtin_unreachable();
}

void start_second_cpu(void)
{
	__atomic_store_n(&second_may_start, 1, __ATOMIC_RELEASE);
}
