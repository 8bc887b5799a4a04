// SPDX-License-Identifier: MIT
/* The interrupt controller, of either version, and the virtual timer behind it. */
#include <asm/cpu.h>
#include <arch/common/arm/gic.h>
#include <boot/devicetree.h>

#define SPECIFIER_SIZE 12U
#define VIRTUAL_TIMER_INDEX 2

enum { KIND_SPI, KIND_PPI };

u64 gic_distributor;
static const struct gic *gic;
static int gic_node;
static u64 private_registers[NR_CPUS]; /* for the interrupts below FIRST_SPI */
static unsigned int timer_irq, nr_irqs;

unsigned int arch_dt_irq(int controller, const u8 *cells, u32 size)
{
	u64 irq;

	if (controller != gic_node || size < SPECIFIER_SIZE ||
	    get_be32(cells) > KIND_PPI)
		return NO_IRQ;
	irq = get_be(cells + 4, 4) +
	      (get_be32(cells) == KIND_PPI ? FIRST_PPI : FIRST_SPI);
	return irq < nr_irqs ? irq : NO_IRQ;
}

/* The firmware may have left on an interrupt that nobody here would clear. */
static void mask_all(u64 registers, unsigned int first, unsigned int end)
{
	for (unsigned int irq = first; irq < end; irq += 32)
		iowrite32(~0U, registers + GICD_ICENABLER + gic_word(irq));
}

static void unmask(u64 registers, unsigned int irq)
{
	iowrite8(GIC_PRIORITY, registers + GICD_IPRIORITYR + irq);
	iowrite32(BIT(irq % 32), registers + GICD_ISENABLER + gic_word(irq));
}

static bool find_gic(const struct gic *version)
{
	u64 size;

	gic = version;
	gic_node = dt_find_compatible(gic->names);
	return dt_address(gic_node, 0, &gic_distributor, &size) &&
	       gic->init(gic_node);
}

static void gic_probe(void)
{
	if (!find_gic(&gic_v2) && !find_gic(&gic_v3))
		panic("the device tree describes no GICv2 or GICv3");
	nr_irqs = min(32 * (ioread32(gic_distributor + GICD_TYPER) % 32 + 1),
		      (u32)FIRST_SPECIAL);
	mask_all(gic_distributor, FIRST_SPI, nr_irqs);

	timer_irq = dt_irq(dt_find_compatible(TIMER_NAMES),
			   VIRTUAL_TIMER_INDEX);
	if (timer_irq >= FIRST_SPI)
		panic("the device tree describes no virtual timer");
	pr_debug("distributor at %#llx, timer on %u\n", gic_distributor,
		 timer_irq);
}

/* Every device that has a driver holds its line until it is served. */
void arch_irq_unmask(unsigned int irq)
{
	u64 trigger = gic_distributor + GICD_ICFGR + irq / 16 * 4UL;

	if (irq < FIRST_SPI) {
		unmask(private_registers[0], irq);
		return;
	}
	iowrite32(ioread32(trigger) & ~BIT(irq % 16 * 2 + 1), trigger);
	gic->route_to_boot_cpu(irq);
	unmask(gic_distributor, irq);
}

void arch_irq_init_cpu(void)
{
	unsigned int id = this_cpu()->id;

	if (!id)
		gic_probe();
	private_registers[id] = gic->init_cpu();
	mask_all(private_registers[id], 0, FIRST_SPI);
	unmask(private_registers[id], IPI_SGI);
	unmask(private_registers[id], timer_irq);
}

void arch_handle_irq(void)
{
	u32 token = gic->acknowledge();
	unsigned int irq = token & gic->id_mask;

	if (irq >= FIRST_SPECIAL && irq < END_SPECIAL)
		return;
	irq_dispatch(irq == IPI_SGI   ? IRQ_IPI :
		     irq == timer_irq ? IRQ_TIMER :
					irq);
	gic->end(token);
}

void arch_timer_set(u64 when)
{
	write_sysreg(cntv_cval_el0, when);
	write_sysreg(cntv_ctl_el0, 1);
}

void arch_send_ipi(const struct cpu *cpu)
{
	gic->send_ipi(cpu);
}
