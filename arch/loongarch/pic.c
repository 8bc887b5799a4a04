// SPDX-License-Identifier: MIT
/*
 * A device's interrupt goes to the LS7A bridge's controller, and from there under the
 * same number to the processor's extended controller, which serves only the boot CPU.
 */
#include <asm/cpu.h>
#include <asm/virt.h>
#include <boot/devicetree.h>
#include <drivers/pci.h>
#include <kernel/console.h>

#define NR_IRQS 32U /* the virt machine wires no more */
#define FIRST_PCI_IRQ 16

#define PIC_MASK 0x020
#define PIC_SENDS_MESSAGE 0x040
#define PIC_EDGE 0x060
#define PIC_VECTOR(irq) (0x200 + (irq))

#define IOCSR_MISC_HIGH 0x424
#define MISC_EXTENDED_IRQS BIT(16)
#define EIO_NODES 0x14a0
#define EIO_LINES 0x14c0 /* a byte for every 32 interrupts */
#define EIO_ENABLE 0x1600
#define EIO_PENDING 0x1800
#define EIO_CORES 0x1c00 /* a byte for each */
#define THE_FIRST 0x01010101 /* line or core, four times */

static u64 pic;
static int pic_node = -1;

void pic_init(void)
{
	int node = dt_find_compatible("loongson,pch-pic-1.0 loongarch,ls7a");
	u64 size;

	if (!dt_address(node, 0, &pic, &size)) {
		pr_info("warning: the device tree has no LS7A, so devices get no interrupts\n");
		return;
	}
	pic_node = node;
	iowrite32(~0U, pic + PIC_MASK);
	iowrite32(0, pic + PIC_EDGE);
	iowrite32(~0U, pic + PIC_SENDS_MESSAGE);

	iocsr_write(IOCSR_MISC_HIGH,
		    iocsr_read(IOCSR_MISC_HIGH) | MISC_EXTENDED_IRQS);
	iocsr_write(EIO_NODES, 1);
	iocsr_write(EIO_LINES, THE_FIRST);
	for (unsigned int irq = 0; irq < NR_IRQS; irq += 4)
		iocsr_write(EIO_CORES + irq, THE_FIRST);
	iocsr_write(EIO_ENABLE, ~0U);
}

unsigned int arch_dt_irq(int controller, const u8 *cells, u32 size)
{
	return controller == pic_node && get_be32(cells) < NR_IRQS ?
		       get_be32(cells) :
		       NO_IRQ;
}

void arch_irq_unmask(unsigned int irq)
{
	iowrite8(irq, pic + PIC_VECTOR(irq));
	iowrite32(ioread32(pic + PIC_MASK) & ~BIT(irq), pic + PIC_MASK);
}

void pic_handle_irq(void)
{
	u32 pending = iocsr_read(EIO_PENDING);

	iocsr_write(EIO_PENDING, pending);
	for (; pending; pending &= pending - 1)
		irq_dispatch(__builtin_ctz(pending));
}

/* QEMU 7.2's tree gives no device an interrupt. */
unsigned int __init arch_pci_irq(const struct pci_host *host, unsigned int bdf,
				 unsigned int pin)
{
	unsigned int irq = dt_pci_irq(&host->device, bdf, pin);

	return irq == NO_IRQ && pic_node >= 0 ?
		       FIRST_PCI_IRQ + ((bdf >> 3) + pin) % 4 :
		       irq;
}

static int __init find_uart_irq(void)
{
	if (!console || console->device.base != VIRT_UART || pic_node < 0)
		return -ENODEV;
	if (console->device.irq == NO_IRQ)
		console->device.irq = VIRT_UART_IRQ;
	return 0;
}
early_initcall(find_uart_irq);
