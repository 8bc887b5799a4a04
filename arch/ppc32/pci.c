// SPDX-License-Identifier: MIT
/* Freescale's PCI host, which passes on only what its windows are set to. */
#include <asm/cpu.h>
#include <drivers/pci.h>

#define CONFIG_ADDRESS 0
#define CONFIG_DATA 4
#define CONFIG_ENABLE BIT(31)

/* A window is where it leads, where it lies, and its attributes. Addresses are in pages. */
#define OUTBOUND(n) (0xc00 + 0x20 * (n))
#define INBOUND(n) (0xe00 - 0x20 * (n))
#define WINDOW_TARGET 0
#define WINDOW_BASE 8
#define WINDOW_ATTRIBUTES 0x10
#define TO_PCI_MEMORY 0x80044000
#define TO_RAM_WITH_SNOOPING 0xa0f55000

#define PCI_BAR_0 0x10
#define COMMAND_MEMORY 2

#define PVPANIC_ID 0x00111b36
#define PVPANIC_FAILED 1
/* A page that nothing else uses, as the CPU and the bus see it. */
#define PVPANIC_PAGE (SOC + 0x2000000)
#define PVPANIC_ON_BUS 0xdffff000

/* A failure may come before the device tree is read, and then it is where QEMU has it. */
static struct pci_host host = { .device.base = SOC + 0x8000 };

static __always_inline unsigned long config(unsigned int bdf,
					    unsigned int offset)
{
	iowrite32be(CONFIG_ENABLE | bdf << 8 | offset,
		    host.device.base + CONFIG_ADDRESS);
	return host.device.base + CONFIG_DATA;
}

/* An access takes two steps, and threads may probe at once. */
static struct spinlock lock;

static u32 fsl_pci_read(unsigned int bdf, unsigned int offset)
{
	unsigned long flags = lock_irqsave(&lock);
	u32 value = ioread32(config(bdf, offset));

	unlock_irqrestore(&lock, flags);
	return value;
}

static void fsl_pci_write(unsigned int bdf, unsigned int offset, u32 value)
{
	unsigned long flags = lock_irqsave(&lock);

	iowrite32(value, config(bdf, offset));
	unlock_irqrestore(&lock, flags);
}

/* @size is a power of two. */
static void set_window(unsigned int window, u64 base, u64 target, u32 size,
		       u32 attributes)
{
	unsigned long at = host.device.base + window;

	iowrite32be(target / PAGE_SIZE, at + WINDOW_TARGET);
	iowrite32be(base / PAGE_SIZE, at + WINDOW_BASE);
	iowrite32be(attributes | (__builtin_ctz(size) - 1),
		    at + WINDOW_ATTRIBUTES);
}

/* The other CPUs have stopped, perhaps with the lock held. */
void pci_report_failure(void)
{
	for (unsigned int bdf = 0; bdf < 256; bdf += 8) {
		if (ioread32(config(bdf, 0)) != PVPANIC_ID)
			continue;
		set_window(OUTBOUND(4), mmu_physical(PVPANIC_PAGE),
			   PVPANIC_ON_BUS, PAGE_SIZE, TO_PCI_MEMORY);
		iowrite32(PVPANIC_ON_BUS, config(bdf, PCI_BAR_0));
		iowrite32(COMMAND_MEMORY, config(bdf, PCI_COMMAND));
		iowrite8(PVPANIC_FAILED, PVPANIC_PAGE);
	}
}

static int __init fsl_pci_init(void)
{
	int error = arch_find_device("fsl,mpc8540-pci", &host.device);
	struct pci_dev *bridge;
	u32 size;

	if (error)
		return error;
	size = host.device.window.size;
	if (!size || size & (size - 1)) {
		dev_warn(&host.device,
			 "its memory window's size is no power of two\n");
		return -EINVAL;
	}
	set_window(OUTBOUND(1), mmu_physical(host.device.window.cpu),
		   host.device.window.bus, size, TO_PCI_MEMORY);
	/* Devices see all the RAM that the kernel uses, one to one. */
	set_window(INBOUND(1), 0, 0, 2 * GiB, TO_RAM_WITH_SNOOPING);
	set_window(INBOUND(2), 2 * GiB, 2 * GiB, GiB, TO_RAM_WITH_SNOOPING);

	host.read = fsl_pci_read;
	host.write = fsl_pci_write;
	host.nr_buses = PCI_MAX_BUSES;
	error = pci_scan(&host);
	/* The host is a device on its own bus, and as mute as any until it is enabled. */
	bridge = pci_get_device((u16)fsl_pci_read(0, 0), PCI_ANY_ID, NULL);
	if (bridge)
		pci_enable(bridge);
	return error;
}
subsys_initcall(fsl_pci_init);
