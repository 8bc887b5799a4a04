// SPDX-License-Identifier: MIT
/* A PCI host whose configuration space is mapped in memory. */
#include <drivers/pci.h>

static struct pci_host host;

static u32 ecam_read(unsigned int bdf, unsigned int offset)
{
	return ioread32(host.device.base + (bdf << 12 | offset));
}

static void ecam_write(unsigned int bdf, unsigned int offset, u32 value)
{
	iowrite32(value, host.device.base + (bdf << 12 | offset));
}

static int __init pci_ecam_init(void)
{
	int error = arch_find_device("pci-host-ecam-generic", &host.device);

	if (error)
		return error;
	host.read = ecam_read;
	host.write = ecam_write;
	host.nr_buses = min(host.device.size / MiB, PCI_MAX_BUSES);
	return pci_scan(&host);
}
subsys_initcall(pci_ecam_init);
