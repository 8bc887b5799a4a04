// SPDX-License-Identifier: MIT
/* A CPU's three interrupts: from other CPUs, which also starts it; its timer; and the devices'. */
#include <asm/cpu.h>
#include <kernel/cpu.h>
#include <kernel/device.h>
#include <kernel/time.h>

/* The write ends only once the other CPU has it. */
#define SEND_TO(id) (BIT(31) | (id) << 16)
#define MAILBOX_LOW 0
#define MAILBOX_HIGH 4
#define START_TIMEOUT_NS (10 * NSEC_PER_SEC)

void arch_irq_init_cpu(void)
{
	bool takes_devices = !this_cpu()->id;

	if (takes_devices)
		pic_init();
	arch_timer_set(~0ULL);
	iocsr_write(IOCSR_IPI_ENABLE, ~0U);
	csr_write(CSR_ECFG, INTERRUPT_IPI | INTERRUPT_TIMER |
				    (takes_devices ? INTERRUPT_DEVICES : 0));
}

/* One at a time: the CPU traps again for any other that is pending. */
void arch_handle_irq(void)
{
	unsigned long pending = csr_read(CSR_ESTAT) & csr_read(CSR_ECFG);

	if (pending & INTERRUPT_IPI) {
		/* Cleared before the request is read, so that none is lost. */
		iocsr_write(IOCSR_IPI_CLEAR, iocsr_read(IOCSR_IPI_STATUS));
		full_barrier();
		irq_dispatch(IRQ_IPI);
	} else if (pending & INTERRUPT_TIMER) {
		irq_dispatch(IRQ_TIMER);
	} else if (pending & INTERRUPT_DEVICES) {
		pic_handle_irq();
	}
}

static __always_inline void interrupt(const struct cpu *cpu)
{
	full_barrier();
	iocsr_write(IOCSR_IPI_SEND, SEND_TO(cpu->hw_id));
}

void arch_send_ipi(const struct cpu *cpu)
{
	interrupt(cpu);
}

static __always_inline void mail(const struct cpu *cpu, unsigned int box,
				 u32 word)
{
	__asm__ volatile("iocsrwr.d %0, %1"
			 :
			 : "r"((u64)word << 32 | SEND_TO(cpu->hw_id) | box),
			   "r"((unsigned long)IOCSR_MAIL_SEND)
			 : "memory");
}

/*
 * A CPU waits in head.S, or under later QEMUs in a loop of theirs for an address in its
 * mailbox. That loop begins by emptying the box, so the mail is sent until it is answered.
 */
int arch_start_cpu(struct cpu *cpu)
{
	u64 deadline = bs_counter() + ns_to_ticks(START_TIMEOUT_NS);
	unsigned long entry = (unsigned long)secondary_start;

	starting_cpu = cpu;
	__atomic_store_n(&starting_id, cpu->hw_id, __ATOMIC_RELEASE);
	while (READ_ONCE(starting_cpu) && bs_counter() < deadline) {
		mail(cpu, MAILBOX_HIGH, entry >> 32);
		mail(cpu, MAILBOX_LOW, entry);
		interrupt(cpu);
		arch_relax();
	}
	return 0;
}
