/* SPDX-License-Identifier: MIT */
#ifndef DRIVERS_PCI_H
#define DRIVERS_PCI_H

#include <kernel/device.h>

#define PCI_MAX_BUSES 256UL
#define PCI_SUBSYSTEM 0x2c

/* Configuration space goes by aligned 32-bit words; @bdf is bus << 8 | devfn. */
struct pci_host {
	struct device device;
	unsigned int nr_buses; /* that it can reach, from bus 0 */
	bool translates_dma; /* by an IOMMU that is always on */
	u32 (*read)(unsigned int bdf, unsigned int offset);
	void (*write)(unsigned int bdf, unsigned int offset, u32 value);
};

static __always_inline bool pci_id_fits(u32 wanted, u16 id)
{
	return wanted == PCI_ANY_ID || wanted == id;
}

/* A host bridge's driver calls this from a subsys initcall. */
int pci_scan(struct pci_host *host);

u32 pci_read(const struct pci_dev *dev, unsigned int offset);
/* The offset of the next capability @id after the one at @from, or 0. */
unsigned int pci_find_capability(const struct pci_dev *dev, u8 id,
				 unsigned int from);
void pci_write(const struct pci_dev *dev, unsigned int offset, u32 value);
void pci_set_command(const struct pci_dev *dev, u16 clear, u16 set);
/* Its registers, and its DMA. */
void pci_enable(const struct pci_dev *dev);

/* Where @pin, from 0 for INTA, of the device @bdf on the first bus leads; or NO_IRQ. */
unsigned int arch_pci_irq(const struct pci_host *host, unsigned int bdf,
			  unsigned int pin);

#endif
