// SPDX-License-Identifier: MIT
/* QEMU's virt. */
#include "../board.h"

#define UART_DATA ((volatile char *)0x1fe001e0)
#define ACPI_SLEEP_CONTROL ((volatile char *)0x100e001c)
#define POWER_OFF 0x34

void board_putc(char c)
{
	*UART_DATA = c;
}

unsigned long board_counter_hz(void)
{
	return 100000000;
}

void board_power_off(void)
{
	*ACPI_SLEEP_CONTROL = POWER_OFF;
	for (;;)
		__asm__ volatile("idle 0");
}
