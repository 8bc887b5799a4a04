// SPDX-License-Identifier: MIT
/* QEMU's q35. */
#include "../board.h"

#define COM1 0x3f8
#define RESET_CONTROL 0xcf9

static void outb(unsigned short port, unsigned char byte)
{
	__asm__ volatile("outb %0, %1" : : "a"(byte), "d"(port));
}

void board_putc(char c)
{
	outb(COM1, c);
}

/* True under -icount shift=0. A real PC has to measure it, or ask CPUID. */
unsigned long board_counter_hz(void)
{
	return 1000000000;
}

/* Powering off takes ACPI. Under -no-reboot, a reset ends QEMU as well. */
void board_power_off(void)
{
	outb(RESET_CONTROL, 6);
	for (;;)
		__asm__ volatile("hlt");
}
