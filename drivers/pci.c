// SPDX-License-Identifier: MIT
/* Finds the devices on every bus, and gives their memory BARs addresses. */
#include <drivers/pci.h>

#define PCI_ID 0x00
#define PCI_CLASS 0x08
#define PCI_HEADER 0x0c
#define PCI_BAR(n) (0x10 + 4 * (n))
#define PCI_CAPABILITIES 0x34
#define PCI_INTERRUPT 0x3c

#define BRIDGE_NR_BARS 2
#define BRIDGE_BUSES 0x18
#define BRIDGE_MEMORY 0x20
#define BRIDGE_PREFETCHABLE 0x24
#define BRIDGE_PREFETCHABLE_LIMIT_HIGH 0x2c
#define WINDOW_CLOSED 0xfff0 /* its base is above its limit */
#define WINDOW_STEP MiB

#define STATUS_CAPABILITIES BIT(20)
#define HEADER_TYPE(word) ((word) >> 16 & 0x7f)
#define HEADER_BRIDGE 1
#define HEADER_MULTI_FUNCTION BIT(23)
#define BAR_IO 0x1
#define BAR_64 0x4
#define BAR_FLAGS 0xfU
#define MAX_CAPABILITIES 48

/* What a scan has handed out so far. */
struct scan {
	const struct pci_host *host;
	const struct pci_dev *bridge; /* whose bus it has come to */
	u64 next_address;
	unsigned int nr_buses, nr_devices;
};

static struct pci_dev *devices, **devices_end = &devices;

u32 pci_read(const struct pci_dev *dev, unsigned int offset)
{
	return dev->host->read(dev->bdf, offset);
}

notrace void pci_write(const struct pci_dev *dev, unsigned int offset,
		       u32 value)
{
	dev->host->write(dev->bdf, offset, value);
}

/* The upper half is status, where writing a one clears a bit. */
void pci_set_command(const struct pci_dev *dev, u16 clear, u16 set)
{
	pci_write(dev, PCI_COMMAND,
		  ((u16)pci_read(dev, PCI_COMMAND) & ~clear) | set);
}

void pci_enable(const struct pci_dev *dev)
{
	pci_set_command(dev, 0, PCI_COMMAND_MEMORY | PCI_COMMAND_MASTER);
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
			dev_warn(&dev->dev,
				 "BAR %u does not fit the host's window\n",
				 bar);
		pci_write(dev, PCI_BAR(bar), original);
		return 1 + wide;
	}

	pci_write(dev, PCI_BAR(bar), address);
	if (wide)
		pci_write(dev, PCI_BAR(bar + 1), 0);
	dev->bars[bar] = address - host->window.bus + host->window.cpu;
	dev->bar_sizes[bar] = size;
	*next = address + size;
	dev_dbg(&dev->dev, "BAR %u at %#lx, %#x bytes\n", bar, dev->bars[bar],
		size);
	return 1 + wide;
}

static __always_inline unsigned int header_type(const struct pci_dev *dev)
{
	return HEADER_TYPE(pci_read(dev, PCI_HEADER));
}

/* Each bridge turns a pin by the number of the slot that it comes from. */
static unsigned int __init find_irq(const struct pci_dev *dev)
{
	unsigned int pin = (u8)(pci_read(dev, PCI_INTERRUPT) >> 8);

	if (!pin--)
		return NO_IRQ;
	for (; dev->bridge; dev = dev->bridge)
		pin += dev->bdf >> 3;
	return arch_pci_irq(dev->host, dev->bdf, pin % 4);
}

static int __init add_device(struct scan *scan, unsigned int bdf, u32 id)
{
	struct pci_dev *dev = kzalloc(sizeof(*dev), GFP_KERNEL);
	unsigned int type;

	if (!dev)
		return -ENOMEM;
	snprintf(dev->name, sizeof(dev->name), "pci %02x:%02x.%u", bdf >> 8,
		 bdf >> 3 & 31, bdf & 7);
	dev->dev.name = dev->name;
	dev->host = scan->host;
	dev->bdf = bdf;
	dev->vendor = (u16)id;
	dev->device = id >> 16;
	dev->class = pci_read(dev, PCI_CLASS) >> 8;
	dev->bridge = scan->bridge;
	dev->irq = dev->dev.irq = find_irq(dev);
	dev_dbg(&dev->dev, "[%04x:%04x] class %06x\n", dev->vendor, dev->device,
		dev->class);

	type = header_type(dev);
	if (type <= HEADER_BRIDGE) {
		pci_set_command(dev, PCI_COMMAND_MEMORY, 0);
		for (unsigned int bar = 0;
		     bar < (type ? BRIDGE_NR_BARS : PCI_NR_BARS);)
			bar += assign_bar(dev, bar, &scan->next_address);
	}
	/* The firmware's numbers could clash with those that are given out next. */
	if (type == HEADER_BRIDGE)
		pci_write(dev, BRIDGE_BUSES, 0);
	*devices_end = dev;
	devices_end = &dev->next;
	scan->nr_devices++;
	return 0;
}

static int scan_bus(struct scan *scan, unsigned int bus);

static int __init scan_bridge(struct scan *scan, const struct pci_dev *bridge)
{
	u32 buses = scan->nr_buses << 8 | bridge->bdf >> 8;
	u64 start, end;
	int error;

	if (scan->nr_buses >= scan->host->nr_buses) {
		dev_warn(
			&bridge->dev,
			"the host has no bus number left for what is behind it\n");
		return 0;
	}
	start = scan->next_address = ALIGN(scan->next_address, WINDOW_STEP);
	/* Until its last bus is known, it passes on all that follow its first. */
	pci_write(bridge, BRIDGE_BUSES,
		  (scan->host->nr_buses - 1) << 16 | buses);
	scan->bridge = bridge;
	error = scan_bus(scan, scan->nr_buses++);
	pci_write(bridge, BRIDGE_BUSES, (scan->nr_buses - 1) << 16 | buses);
	end = scan->next_address = ALIGN(scan->next_address, WINDOW_STEP);

	pci_write(bridge, BRIDGE_MEMORY,
		  start == end ? WINDOW_CLOSED :
				 (end - WINDOW_STEP) | start >> 16);
	pci_write(bridge, BRIDGE_PREFETCHABLE, WINDOW_CLOSED);
	pci_write(bridge, BRIDGE_PREFETCHABLE_LIMIT_HIGH, 0);
	pci_enable(bridge);
	return error;
}

static int __init scan_bus(struct scan *scan, unsigned int bus)
{
	const struct pci_host *host = scan->host;
	struct pci_dev **first = devices_end;
	int error = 0;

	for (unsigned int bdf = bus << 8; bdf >> 8 == bus; bdf++) {
		u32 id = host->read(bdf, PCI_ID);
		bool present = (u16)id != 0xffff && (u16)id;

		if (present && add_device(scan, bdf, id))
			return -ENOMEM;
		if (bdf % 8 == 0 && !(present && host->read(bdf, PCI_HEADER) &
							 HEADER_MULTI_FUNCTION))
			bdf += 7;
	}
	for (const struct pci_dev *dev = *first;
	     dev && dev->bdf >> 8 == bus && !error; dev = dev->next)
		if (header_type(dev) == HEADER_BRIDGE)
			error = scan_bridge(scan, dev);
	return error;
}

int __init pci_scan(struct pci_host *host)
{
	struct scan scan = { .host = host,
			     .next_address = max(host->device.window.bus, 1ULL),
			     .nr_buses = 1 };
	int error = scan_bus(&scan, 0);

	dev_info(&host->device, "%u PCI device%s\n", scan.nr_devices,
		 scan.nr_devices == 1 ? "" : "s");
	return error;
}

struct pci_dev *pci_get_device(unsigned int vendor, unsigned int device,
			       struct pci_dev *from)
{
	struct pci_dev *dev = from ? from->next : devices;

	while (dev && !(pci_id_fits(vendor, dev->vendor) &&
			pci_id_fits(device, dev->device)))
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
