// SPDX-License-Identifier: MIT
/* The platform-level interrupt controller, which serves only the boot hart. */
#include <asm/cpu.h>
#include <boot/devicetree.h>
#include <kernel/device.h>

#define PLIC_PRIORITY(irq) (4UL * (irq))
#define PLIC_ENABLE(context, irq) \
	(0x2000 + 0x80UL * (context) + (irq) / 32 * 4UL)
#define PLIC_THRESHOLD(context) (0x200000 + 0x1000UL * (context))
#define PLIC_CLAIM(context) (PLIC_THRESHOLD(context) + 4)
#define PLIC_MAX_SOURCES 1023ULL

static u64 plic;
static int plic_node = -1, context;
static unsigned int nr_sources; /* numbered from 1; none without a PLIC */

/* The phandle of @hart's own interrupt controller, or 0. */
static u32 __init hart_controller(unsigned long hart)
{
	fdt_for_each_child(&dt, cpu, fdt_path(&dt, "/cpus")) {
		if (fdt_number(&dt, cpu, "reg", ~0ULL) != hart)
			continue;
		fdt_for_each_child(&dt, node, cpu)
			if (fdt_lists(&dt, node, "compatible",
				      "riscv,cpu-intc"))
				return fdt_number(&dt, node, "phandle", 0);
	}
	return 0;
}

/* A context is a line to one mode of one hart. The tree lists them in order. */
static int __init find_context(int node, unsigned long hart)
{
	u64 line = (u64)hart_controller(hart) << 32 | INTERRUPT_EXTERNAL;
	u32 size;
	const u8 *lines = fdt_property(&dt, node, "interrupts-extended", &size);

	for (size_t i = 0; i < size / sizeof(line); i++)
		if (get_be(lines + i * sizeof(line), sizeof(line)) == line)
			return (int)i;
	return -ENODEV;
}

void __init plic_init(unsigned long boot_hart)
{
	int node = dt_find_compatible("sifive,plic-1.0.0 riscv,plic0");
	u64 size;

	context = find_context(node, boot_hart);
	if (context < 0 || !dt_address(node, 0, &plic, &size)) {
		pr_info("warning: no PLIC serves hart %lu, so devices get no interrupts\n",
			boot_hart);
		return;
	}
	plic_node = node;
	nr_sources = min(fdt_number(&dt, node, "riscv,ndev", 0),
			 PLIC_MAX_SOURCES);
	pr_debug("%u sources at %#llx, hart %lu is context %d\n", nr_sources,
		 plic, boot_hart, context);

	for (unsigned int irq = 0; irq <= nr_sources; irq += 32)
		iowrite32(0, plic + PLIC_ENABLE(context, irq));
	iowrite32(0, plic + PLIC_THRESHOLD(context));
}

unsigned int arch_dt_irq(int controller, const u8 *cells, u32 size)
{
	unsigned int irq = controller == plic_node ? get_be32(cells) : 0;

	return irq && irq <= nr_sources ? irq : NO_IRQ;
}

void arch_irq_unmask(unsigned int irq)
{
	unsigned long enable = plic + PLIC_ENABLE(context, irq);

	iowrite32(ioread32(enable) | BIT(irq % 32), enable);
	/* Last, since only this makes QEMU notice one that is already pending. */
	iowrite32(1, plic + PLIC_PRIORITY(irq));
}

void plic_handle_irq(void)
{
	unsigned int irq = ioread32(plic + PLIC_CLAIM(context));

	if (!irq)
		return;
	irq_dispatch(irq);
	iowrite32(irq, plic + PLIC_CLAIM(context));
}
