// SPDX-License-Identifier: MIT
/* QEMU's ppce500, whose devices reset.S has mapped. */
#include "../board.h"

#define UART_DATA ((volatile char *)0xe0004500)
#define GPIO_DIRECTION ((volatile unsigned int *)0xe00ff000)
#define GPIO_DATA ((volatile unsigned int *)0xe00ff008)
#define POWER_OFF_PIN 0x80000000

void board_putc(char c)
{
	*UART_DATA = c;
}

unsigned long board_counter_hz(void)
{
	return 400000000;
}

void board_power_off(void)
{
	*GPIO_DIRECTION = POWER_OFF_PIN;
	*GPIO_DATA = POWER_OFF_PIN;
	for (;;)
		;
}
