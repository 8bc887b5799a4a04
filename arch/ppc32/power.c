// SPDX-License-Identifier: MIT
/* The last words, and stopping the machine. */
#include <asm/cpu.h>
#include <boot/devicetree.h>
#include <kernel/device.h>

#define UART (SOC + 0x4500)
#define UART_STATUS 5
#define UART_CAN_SEND 0x20

#define GPIO_DIRECTION 0
#define GPIO_DATA 8
#define GPIO_PIN(number) (BIT(31) >> (number) % 32)
#define GPIO_ACTIVE_LOW 1

#define RESET_CONTROL 0xb0
#define RESET_REQUEST 2

/* With no usable device tree, all that is left is where QEMU has them. */
static unsigned long utilities = SOC + 0xe0000;
static struct {
	unsigned long gpio;
	u32 pin;
	bool active_low;
} power_switch = { SOC + 0xff000, GPIO_PIN(0), false };

void __init power_init(void)
{
	struct device device;
	u64 base, size;
	u32 length;
	const u8 *gpio = fdt_property(&dt, dt_find_compatible("gpio-poweroff"),
				      "gpios", &length);

	if (!arch_find_device("fsl,mpc8544-guts", &device))
		utilities = device.base;
	if (length >= 12 &&
	    dt_address(fdt_by_phandle(&dt, get_be32(gpio)), 0, &base, &size) &&
	    arch_map_device(&base, size)) {
		power_switch.gpio = base;
		power_switch.pin = GPIO_PIN(get_be32(gpio + 4));
		power_switch.active_low = get_be32(gpio + 8) & GPIO_ACTIVE_LOW;
	}
}

void arch_emergency_putc(char c)
{
	while (!(ioread8(UART + UART_STATUS) & UART_CAN_SEND))
		;
	iowrite8(c, UART);
}

static void set_bits(unsigned long address, u32 bits, bool on)
{
	iowrite32be((ioread32be(address) & ~bits) | (on ? bits : 0), address);
}

static void __noreturn halt(void)
{
	bs_irq_save();
	for (;;)
		wait_masked();
}

void arch_power_off(bool failed)
{
	if (failed)
		pci_report_failure();
	set_bits(power_switch.gpio + GPIO_DIRECTION, power_switch.pin, true);
	set_bits(power_switch.gpio + GPIO_DATA, power_switch.pin,
		 !power_switch.active_low);
	halt();
}

void arch_reset(void)
{
	iowrite32be(RESET_REQUEST, utilities + RESET_CONTROL);
	halt();
}
