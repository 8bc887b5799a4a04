// SPDX-License-Identifier: MIT
/* A hart's three interrupts: from other harts, its timer, and the PLIC. */
#include <asm/cpu.h>
#include <asm/sbi.h>
#include <kernel/cpu.h>
#include <kernel/device.h>

void arch_irq_init_cpu(void)
{
	timer_init_cpu();
	csr_set(sie, BIT(INTERRUPT_SOFTWARE) | BIT(INTERRUPT_TIMER));
	if (!this_cpu()->id)
		csr_set(sie, BIT(INTERRUPT_EXTERNAL));
}

/* One at a time: the hart traps again for any other that is pending. */
void arch_handle_irq(void)
{
	switch (csr_read(scause) & 0xff) {
	case INTERRUPT_SOFTWARE:
		/* Cleared before the request is read, so that none is lost. */
		csr_clear(sip, BIT(INTERRUPT_SOFTWARE));
		full_fence();
		irq_dispatch(IRQ_IPI);
		break;
	case INTERRUPT_TIMER:
		irq_dispatch(IRQ_TIMER);
		break;
	case INTERRUPT_EXTERNAL:
		plic_handle_irq();
		break;
	}
}

void arch_send_ipi(const struct cpu *cpu)
{
	full_fence();
	sbi_call(SBI_SEND_IPI, 1, cpu->hw_id,
		 0); /* a mask, and its first hart */
}
