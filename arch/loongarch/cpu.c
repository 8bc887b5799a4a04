// SPDX-License-Identifier: MIT
/* Idling, and a new thread's first frame. */
#include <asm/cpu.h>
#include <kernel/arch.h>
#include <lib/cpu.h>

void arch_irq_enable(void)
{
	bs_irq_restore(BS_CRMD_IE);
}

void arch_idle(void)
{
	idle();
	bs_irq_restore(BS_CRMD_IE);
}

unsigned long arch_thread_stack(unsigned long stack_end)
{
	unsigned long *end = (unsigned long *)stack_end;

	end[-1] = (unsigned long)thread_entry; /* $ra */
	return stack_end - SWITCH_FRAME_SIZE;
}
