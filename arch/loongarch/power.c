// SPDX-License-Identifier: MIT
/* The last words and the end of a run, which need no set-up. */
#include <asm/virt.h>
#include <kernel/device.h>

#define UART_LSR 5
#define LSR_CAN_SEND 0x20

#define GED_SLEEP 0
#define GED_RESET 2
#define SLEEP_S5 0x34
#define RESET_VALUE 0x42

#define PCI_SLOTS 32UL
#define PCI_COMMAND 0x04
#define PCI_BAR0 0x10
#define COMMAND_MEMORY 0x2
#define PVPANIC_ID 0x00111b36
#define PVPANIC_PANICKED 1

void arch_emergency_putc(char c)
{
	while (!(ioread8(VIRT_UART + UART_LSR) & LSR_CAN_SEND))
		;
	iowrite8(c, VIRT_UART);
}

static void __noreturn stop(unsigned long address, u8 value)
{
	iowrite8(value, address);
	/* With a fixed clock, QEMU would warn of a CPU that sleeps with no timer. */
	for (;;)
		;
}

/* The bus may not have been scanned, so pvpanic is put where a scan would come last. */
static void report_failure(void)
{
	unsigned long address = VIRT_DEVICES_END - PAGE_SIZE;

	for (unsigned long slot = 0; slot < PCI_SLOTS; slot++) {
		unsigned long config = VIRT_ECAM + (slot << 15);

		if (ioread32(config) != PVPANIC_ID)
			continue;
		iowrite32(address, config + PCI_BAR0);
		iowrite16(COMMAND_MEMORY, config + PCI_COMMAND);
		stop(address, PVPANIC_PANICKED);
	}
}

void arch_power_off(bool failed)
{
	if (failed)
		report_failure();
	stop(VIRT_GED + GED_SLEEP, SLEEP_S5);
}

void arch_reset(void)
{
	stop(VIRT_GED + GED_RESET, RESET_VALUE);
}
