// SPDX-License-Identifier: MIT
/* The XICS interrupt controller, and the decrementer. */
#include <asm/cpu.h>
#include <asm/firmware.h>
#include <asm/hcall.h>
#include <boot/devicetree.h>
#include <kernel/device.h>

#define SOURCE_MASK 0xffffff
#define SOURCE_NONE 0
#define SOURCE_IPI 2
#define PRIORITY 5
#define PRIORITY_NONE 0xff

/* What a decrementer of any width can count: about 4 seconds. */
#define MAX_DECREMENT 0x7fffffffULL

static struct {
	unsigned int vector; /* of the interrupt being handled */
	u64 msr; /* that it interrupted */
	u64 timer_due;
} state[NR_CPUS];

/* Whichever bus a device is on, its number is one of XICS's. */
unsigned int arch_dt_irq(int controller, const u8 *cells, u32 size)
{
	return get_be32(cells) < IRQ_TIMER ? get_be32(cells) : NO_IRQ;
}

void arch_irq_unmask(unsigned int irq)
{
	pr_debug("source %#x goes to server %#lx\n", irq, cpus[0].hw_id);
	if (rtas_call(RTAS_SET_XIVE, CELLS(irq, cpus[0].hw_id, PRIORITY), 0,
		      NULL) ||
	    rtas_call(RTAS_INT_ON, CELLS(irq), 0, NULL))
		pr_info("xics: warning: the firmware refuses interrupt %#x\n",
			irq);
}

void arch_irq_init_cpu(void)
{
	arch_timer_set(~0ULL);
	if (hcall(H_CPPR, PRIORITY_NONE, 0, 0, 0).status != H_SUCCESS)
		panic("the hypervisor offers no XICS, and XIVE is not supported: give QEMU -M ic-mode=xics");
}

/* The decrementer interrupts for as long as it is negative. */
void arch_timer_set(u64 when)
{
	u64 now = bs_counter();

	state[this_cpu()->id].timer_due = when;
	__asm__ volatile(
		"mtdec %0"
		:
		: "r"(when > now ? min(when - now, MAX_DECREMENT) : 0));
}

static void handle_decrementer(void)
{
	u64 due = state[this_cpu()->id].timer_due;

	if (bs_counter() < due)
		arch_timer_set(due);
	else
		irq_dispatch(IRQ_TIMER);
}

static void handle_external(void)
{
	u32 token = hcall(H_XIRR, 0, 0, 0, 0).out[0];
	unsigned int source = token & SOURCE_MASK;

	if (source == SOURCE_NONE)
		return;
	if (source == SOURCE_IPI) {
		/* Withdraw the request first, so that a new one is not lost. */
		hcall(H_IPI, this_cpu()->hw_id, PRIORITY_NONE, 0, 0);
		smp_mb();
		source = IRQ_IPI;
	}
	irq_dispatch(source);
	smp_mb();
	hcall(H_EOI, token, 0, 0, 0);
}

/* The decrementer bypasses XICS: only the vector tells the two apart. */
notrace void irq_note_trap(unsigned int vector, u64 msr)
{
	state[this_cpu()->id].vector = vector;
	state[this_cpu()->id].msr = msr;
}

void arch_handle_irq(void)
{
	msr_set(state[this_cpu()->id].msr & (MSR_IR | MSR_DR | MSR_RI));
	if (state[this_cpu()->id].vector == VECTOR_DECREMENTER)
		handle_decrementer();
	else
		handle_external();
}

void arch_send_ipi(const struct cpu *cpu)
{
	smp_mb();
	hcall(H_IPI, cpu->hw_id, PRIORITY, 0, 0);
}
