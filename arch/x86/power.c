// SPDX-License-Identifier: MIT
/* Stopping and resetting the machine. */
#include <asm/acpi.h>
#include <kernel/device.h>

#define DEBUG_EXIT_PORT 0xf4 /* QEMU exits with 2 * value + 1 */

#define SLEEP_TYPE_SHIFT 10
#define SLEEP_TYPE_MASK (7 << SLEEP_TYPE_SHIFT)
#define SLEEP_ENABLE BIT(13)

#define RESET_WAIT_US 100000

static void soft_off(void)
{
	int type = acpi_soft_off_type();
	u16 control;

	if (!acpi.pm_control || type < 0) {
		pr_err("ACPI describes no way to power off: halting\n");
		return;
	}
	control = ioread16(acpi.pm_control) & ~SLEEP_TYPE_MASK;
	iowrite16(control | type << SLEEP_TYPE_SHIFT | SLEEP_ENABLE,
		  acpi.pm_control);
}

void arch_power_off(bool failed)
{
	if (failed)
		iowrite8(0, DEBUG_EXIT_PORT);
	soft_off();
	for (;;)
		__asm__ volatile("cli; hlt");
}

void arch_reset(void)
{
	static const u16 empty_idt[5];

	if (acpi.reset) {
		iowrite8(acpi.reset_value, acpi.reset);
		udelay(RESET_WAIT_US);
	}
	/* A trap with nowhere to go ends in a triple fault, which resets a PC. */
	for (;;)
		__asm__ volatile("lidt %0; ud2" : : "m"(empty_idt));
}
