// SPDX-License-Identifier: MIT
/* Idling, waiting, and a new thread's first frame. */
#include <asm/cpu.h>
#include <kernel/arch.h>

void arch_irq_enable(void)
{
	__asm__ volatile("cpsie i" ::: "memory");
}

/* A pending interrupt ends wfi even while it is masked. */
void arch_idle(void)
{
	__asm__ volatile("dsb sy; wfi; cpsie i; isb" ::: "memory");
}

notrace void arch_relax(void)
{
	__asm__ volatile("yield" ::: "memory");
}

unsigned long arch_thread_stack(unsigned long stack_end)
{
	unsigned long *end = (unsigned long *)stack_end;

	end[-1] = (unsigned long)thread_entry; /* lr */
	return stack_end - SWITCH_FRAME_SIZE;
}
