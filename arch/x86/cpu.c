// SPDX-License-Identifier: MIT
/* Idling, waiting, and a new thread's first frame. */
#include <asm/cpu.h>
#include <kernel/arch.h>

void arch_irq_enable(void)
{
	__asm__ volatile("sti" ::: "memory");
}

/* sti takes effect one instruction late, so no interrupt comes between. */
void arch_idle(void)
{
	__asm__ volatile("sti; hlt" ::: "memory");
}

notrace void arch_relax(void)
{
	__asm__ volatile("pause" ::: "memory");
}

unsigned long arch_thread_stack(unsigned long stack_end)
{
	unsigned long *end = (unsigned long *)stack_end;

	end[-1] = (unsigned long)thread_entry;
	end[-2] = 0; /* the frame pointer */
	return stack_end - SWITCH_FRAME_SIZE;
}
