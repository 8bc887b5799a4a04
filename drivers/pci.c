// SPDX-License-Identifier: MIT
/* Finds the devices on the root bus, and gives their memory BARs addresses. */
#include <drivers/pci.h>

#define PCI_ID 0x00
#define PCI_COMMAND 0x04
#define PCI_CLASS 0x08
#define PCI_HEADER 0x0c
#define PCI_BAR(n) (0x10 + 4 * (n))
#define PCI_CAPABILITIES 0x34

#define COMMAND_MEMORY 0x2
#define COMMAND_MASTER 0x4
#define STATUS_CAPABILITIES BIT(20)
#define HEADER_TYPE(word) ((word) >> 16 & 0x7f)
#define HEADER_MULTI_FUNCTION BIT(23)
#define BAR_IO 0x1
#define BAR_64 0x4
#define BAR_FLAGS 0xfU
#define MAX_CAPABILITIES 48

static struct pci_dev *devices, **devices_end = &devices;

u32 pci_read(const struct pci_dev *dev, unsigned int offset)
{
	return dev->host->read(dev->bdf, offset);
}

static __always_inline void pci_write(const struct pci_dev *dev,
				      unsigned int offset, u32 value)
{
	dev->host->write(dev->bdf, offset, value);
}

/* The upper half is status, where writing a one clears a bit. */
static void set_command(const struct pci_dev *dev, u16 clear, u16 set)
{
	pci_write(dev, PCI_COMMAND,
		  ((u16)pci_read(dev, PCI_COMMAND) & ~clear) | set);
}

void pci_enable(const struct pci_dev *dev)
{
	set_command(dev, 0, COMMAND_MEMORY | COMMAND_MASTER);
}

/* Returns how many BAR registers it takes up. */
static unsigned int __init assign_bar(struct pci_dev *dev, unsigned int bar,
				      u64 *next)
{
	const struct device *host = &dev->host->device;
	u32 original = pci_read(dev, PCI_BAR(bar)), size;
	bool wide = (original & (BAR_IO | BAR_64)) == BAR_64;
	u64 address;

	if (original & BAR_IO)
		return 1;
	pci_write(dev, PCI_BAR(bar), ~0U);
	size = -(pci_read(dev, PCI_BAR(bar)) & ~BAR_FLAGS);
	address = size ? ALIGN(*next, size) : 0;
	if (!size || address + size > host->window.bus + host->window.size) {
		if (size || wide)
			dev_warn(&dev->device,
				 "BAR %u does not fit the host's window\n",
				 bar);
		pci_write(dev, PCI_BAR(bar), original);
		return 1 + wide;
	}

	pci_write(dev, PCI_BAR(bar), address);
	if (wide)
		pci_write(dev, PCI_BAR(bar + 1), 0);
	dev->bars[bar] = address - host->window.bus + host->window.cpu;
	*next = address + size;
	dev_dbg(&dev->device, "BAR %u at %#lx, %#x bytes\n", bar,
		dev->bars[bar], size);
	return 1 + wide;
}

static int __init add_device(const struct pci_host *host, unsigned int bdf,
			     u32 id, u64 *next)
{
	struct pci_dev *dev = kzalloc(sizeof(*dev), GFP_KERNEL);

	if (!dev)
		return -ENOMEM;
	snprintf(dev->name, sizeof(dev->name), "pci 00:%02x.%u", bdf >> 3,
		 bdf & 7);
	dev->device.name = dev->name;
	dev->host = host;
	dev->bdf = bdf;
	dev->vendor = (u16)id;
	dev->id = id >> 16;
	dev_dbg(&dev->device, "[%04x:%04x] class %06x\n", dev->vendor, dev->id,
		pci_read(dev, PCI_CLASS) >> 8);

	if (!HEADER_TYPE(pci_read(dev, PCI_HEADER))) {
		set_command(dev, COMMAND_MEMORY, 0);
		for (unsigned int bar = 0; bar < PCI_NR_BARS;)
			bar += assign_bar(dev, bar, next);
	}
	*devices_end = dev;
	devices_end = &dev->next;
	return 0;
}

int __init pci_scan(struct pci_host *host)
{
	u64 next = max(host->device.window.bus, 1ULL);
	unsigned int count = 0;

	for (unsigned int bdf = 0; bdf < 256; bdf++) {
		u32 id = host->read(bdf, PCI_ID);
		bool present = (u16)id != 0xffff && (u16)id;

		if (present && add_device(host, bdf, id, &next))
			return -ENOMEM;
		count += present;
		if (bdf % 8 == 0 && !(present && host->read(bdf, PCI_HEADER) &
							 HEADER_MULTI_FUNCTION))
			bdf += 7;
	}
	dev_info(&host->device, "%u PCI device%s\n", count,
		 count == 1 ? "" : "s");
	return 0;
}

struct pci_dev *pci_find(u16 vendor, u16 id, struct pci_dev *from)
{
	struct pci_dev *dev = from ? from->next : devices;

	while (dev &&
	       (dev->vendor != vendor || (id != PCI_ANY_ID && dev->id != id)))
		dev = dev->next;
	return dev;
}

unsigned int pci_find_capability(const struct pci_dev *dev, u8 id,
				 unsigned int from)
{
	unsigned int at = from ? pci_read(dev, from) >> 8 :
				 pci_read(dev, PCI_CAPABILITIES);

	if (!from && !(pci_read(dev, PCI_COMMAND) & STATUS_CAPABILITIES))
		return 0;
	for (int i = 0; i < MAX_CAPABILITIES && (at &= 0xfc); i++) {
		u32 header = pci_read(dev, at);

		if ((u8)header == id)
			return at;
		at = header >> 8;
	}
	return 0;
}
