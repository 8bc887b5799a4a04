// SPDX-License-Identifier: MIT
/* Where PCI interrupts go. ACPI says that only in code, so this knows the chipset instead. */
#include <asm/acpi.h>
#include <drivers/pci.h>

#define Q35_HOST 0x29c08086
#define FIRST_BUILT_IN_SLOT 25
#define DMI_BRIDGE_SLOT 30

/* The ICH9's lines A to H are wired to eight pins. Its own functions have A to D. */
unsigned int __init arch_pci_irq(const struct pci_host *host, unsigned int bdf,
				 unsigned int pin)
{
	unsigned int slot = bdf >> 3;

	if (host->read(0, PCI_VENDOR_ID) != Q35_HOST)
		return NO_IRQ;
	if (slot < FIRST_BUILT_IN_SLOT)
		return FIRST_PCI_PIN + 4 + (slot + pin) % 4;
	return FIRST_PCI_PIN + (slot == DMI_BRIDGE_SLOT ? 4 : 0) + pin;
}
