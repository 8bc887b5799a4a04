/* SPDX-License-Identifier: MIT */
#ifndef DRIVERS_PCI_H
#define DRIVERS_PCI_H

#include <kernel/device.h>

#define PCI_NR_BARS 6
#define PCI_MAX_BUSES 256UL
#define PCI_ANY_ID 0xffff

/* Configuration space goes by aligned 32-bit words; @bdf is bus << 8 | devfn. */
struct pci_host {
	struct device device;
	unsigned int nr_buses; /* that it can reach, from bus 0 */
	bool translates_dma; /* by an IOMMU that is always on */
	u32 (*read)(unsigned int bdf, unsigned int offset);
	void (*write)(unsigned int bdf, unsigned int offset, u32 value);
};

struct pci_dev {
	struct device device;
	char name[16];
	const struct pci_host *host;
	unsigned int bdf;
	u16 vendor, id;
	unsigned long bars[PCI_NR_BARS]; /* for ioread*(); 0 if not memory */
	struct pci_dev *next;
};

/* A host bridge's driver calls this from a subsys initcall. */
int pci_scan(struct pci_host *host);

/* The next match after @from, which is NULL to begin with. */
struct pci_dev *pci_find(u16 vendor, u16 id, struct pci_dev *from);
u32 pci_read(const struct pci_dev *dev, unsigned int offset);
/* The offset of the next capability @id after the one at @from, or 0. */
unsigned int pci_find_capability(const struct pci_dev *dev, u8 id,
				 unsigned int from);
void pci_enable(const struct pci_dev *dev);

#endif
