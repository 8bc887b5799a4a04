// SPDX-License-Identifier: MIT
/* Idling, and a new thread's first frame. */
#include <asm/cpu.h>
#include <kernel/arch.h>
#include <lib/cpu.h>

void arch_irq_enable(void)
{
	csr_set(sstatus, BS_STATUS_IE);
}

void arch_idle(void)
{
	wfi();
	csr_set(sstatus, BS_STATUS_IE);
}

unsigned long arch_thread_stack(unsigned long stack_end)
{
	unsigned long *end = (unsigned long *)stack_end;

	end[-1] = (unsigned long)thread_entry; /* ra */
	return stack_end - SWITCH_FRAME_SIZE;
}
