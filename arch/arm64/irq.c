// SPDX-License-Identifier: MIT
/* The GICv2 interrupt controller, and the virtual timer behind it. */
#include <asm/cpu.h>
#include <boot/devicetree.h>
#include <kernel/device.h>

#define GICD_CTLR 0x000
#define GICD_ISENABLER 0x100
#define GICD_IPRIORITYR 0x400
#define GICD_ITARGETSR 0x800
#define GICD_SGIR 0xf00
#define GICC_CTLR 0x00
#define GICC_PMR 0x04
#define GICC_IAR 0x0c
#define GICC_EOIR 0x10

#define IPI_SGI 0
#define FIRST_PPI 16
#define FIRST_SPI 32
#define FIRST_SPECIAL 1020
#define SPECIFIER_SIZE 12U
#define VIRTUAL_TIMER_INDEX 2UL

static u64 distributor, interface;
static unsigned int timer_irq;
static u8 targets[NR_CPUS]; /* each CPU's bit, as the GIC numbers them */

unsigned int arch_dt_irq(const u8 *cells, u32 size)
{
	if (size < SPECIFIER_SIZE)
		return IRQ_NONE;
	return get_be(cells + 4, 4) +
	       (get_be(cells, 4) ? FIRST_PPI : FIRST_SPI);
}

static void gic_probe(void)
{
	int gic = dt_find_compatible("arm,cortex-a15-gic");
	int timer = dt_find_compatible("arm,armv8-timer");
	u32 size;
	const u8 *irqs = fdt_property(&dt, timer, "interrupts", &size);
	u64 length;

	if (!dt_address(gic, 0, &distributor, &length) ||
	    !dt_address(gic, 1, &interface, &length))
		panic("the device tree describes no GICv2");
	if (size < (VIRTUAL_TIMER_INDEX + 1) * SPECIFIER_SIZE)
		panic("the device tree describes no virtual timer");
	timer_irq = arch_dt_irq(irqs + VIRTUAL_TIMER_INDEX * SPECIFIER_SIZE,
				SPECIFIER_SIZE);
	pr_debug("distributor at %#llx, timer on %u\n", distributor, timer_irq);
	iowrite32(1, distributor + GICD_CTLR);
}

void arch_irq_unmask(unsigned int irq)
{
	if (irq >= FIRST_SPI)
		iowrite8(targets[0], distributor + GICD_ITARGETSR + irq);
	iowrite8(0x80, distributor + GICD_IPRIORITYR + irq);
	iowrite32(BIT(irq % 32), distributor + GICD_ISENABLER + irq / 32 * 4UL);
}

void arch_irq_init_cpu(void)
{
	unsigned int id = this_cpu()->id;

	if (!id)
		gic_probe();
	targets[id] = ioread8(distributor + GICD_ITARGETSR);
	arch_irq_unmask(IPI_SGI);
	arch_irq_unmask(timer_irq);
	iowrite32(0xf0, interface + GICC_PMR);
	iowrite32(1, interface + GICC_CTLR);
}

void arch_handle_irq(void)
{
	u32 token = ioread32(interface + GICC_IAR);
	unsigned int irq = token & 0x3ff;

	if (irq >= FIRST_SPECIAL)
		return;
	irq_dispatch(irq == IPI_SGI   ? IRQ_IPI :
		     irq == timer_irq ? IRQ_TIMER :
					irq);
	iowrite32(token, interface + GICC_EOIR);
}

void arch_timer_set(u64 when)
{
	write_sysreg(cntv_cval_el0, when);
	write_sysreg(cntv_ctl_el0, 1);
}

void arch_send_ipi(const struct cpu *cpu)
{
	iowrite32((u32)targets[cpu->id] << 16 | IPI_SGI,
		  distributor + GICD_SGIR);
}
