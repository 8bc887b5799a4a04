// SPDX-License-Identifier: MIT
/* QEMU's virt. */
#include "../board.h"

#define UART_DATA ((volatile char *)0x10000000)
#define TEST_DEVICE ((volatile unsigned int *)0x100000)
#define POWER_OFF 0x5555

void board_putc(char c)
{
	*UART_DATA = c;
}

unsigned long board_counter_hz(void)
{
	return 10000000;
}

void board_power_off(void)
{
	*TEST_DEVICE = POWER_OFF;
	for (;;)
		__asm__ volatile("wfi");
}
