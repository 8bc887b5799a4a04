// SPDX-License-Identifier: MIT
/* A PCI host bridge whose configuration space is reached through RTAS. */
#include <asm/firmware.h>
#include <drivers/pci.h>

/* RTAS names a bridge by its unit address. */
static u32 bridge_high, bridge_low;

static u32 config_address(unsigned int bdf, unsigned int offset)
{
	return (offset & 0xf00) << 20 | bdf << 8 | (offset & 0xff);
}

static u32 rtas_pci_read(unsigned int bdf, unsigned int offset)
{
	u32 value;

	if (rtas_call(RTAS_READ_PCI,
		      CELLS(config_address(bdf, offset), bridge_high,
			    bridge_low, sizeof(value)),
		      1, &value))
		return ~0U;
	return value;
}

static void rtas_pci_write(unsigned int bdf, unsigned int offset, u32 value)
{
	rtas_call(RTAS_WRITE_PCI,
		  CELLS(config_address(bdf, offset), bridge_high, bridge_low,
			sizeof(value), value),
		  0, NULL);
}

static int __init rtas_pci_init(void)
{
	static struct pci_host host = { .nr_buses = PCI_MAX_BUSES,
					.translates_dma = true,
					.read = rtas_pci_read,
					.write = rtas_pci_write };
	int err = arch_find_device("IBM,Logical_PHB", &host.device);

	if (err)
		return err;
	bridge_high = host.device.base >> 32;
	bridge_low = (u32)host.device.base;
	return pci_scan(&host);
}
subsys_initcall(rtas_pci_init);
