// SPDX-License-Identifier: MIT
/* Idling, waiting, and a new thread's first frame. */
#include <asm/cpu.h>
#include <asm/hcall.h>
#include <kernel/arch.h>

#define ANY_CPU (-1ULL)

void arch_irq_enable(void)
{
	__asm__ volatile("mtmsrd %0, 1" : : "r"(MSR_EE | MSR_RI) : "memory");
}

/* The hypervisor unmasks and sleeps in one step. */
void arch_idle(void)
{
	hcall(H_CEDE, 0, 0, 0, 0);
}

notrace void arch_relax(void)
{
	hcall(H_CONFER, ANY_CPU, 0, 0, 0);
}

unsigned long arch_thread_stack(unsigned long stack_end)
{
	unsigned long first = stack_end - FRAME_HEADER;
	unsigned long sp = first - SWITCH_FRAME_SIZE;

	*(unsigned long *)first = 0;
	*(unsigned long *)(first + FRAME_LR) = (unsigned long)thread_entry;
	*(unsigned long *)sp = first;
	return sp;
}
