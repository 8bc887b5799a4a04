// SPDX-License-Identifier: MIT
/* Idling, waiting, and a new thread's first frame. */
#include <asm/cpu.h>
#include <kernel/arch.h>

void arch_irq_enable(void)
{
	__asm__ volatile("msr daifclr, #2" ::: "memory");
}

/* A pending interrupt ends wfi even while it is masked. */
void arch_idle(void)
{
	__asm__ volatile("dsb sy; wfi; msr daifclr, #2; isb" ::: "memory");
}

notrace void arch_relax(void)
{
	__asm__ volatile("yield" ::: "memory");
}

unsigned long arch_thread_stack(unsigned long stack_end)
{
	unsigned long *end = (unsigned long *)stack_end;

	end[-2] = 0; /* x29 */
	end[-1] = (unsigned long)thread_entry; /* x30 */
	return stack_end - SWITCH_FRAME_SIZE;
}
