// SPDX-License-Identifier: MIT
/* Arm's MPS2 with the AN385 image, a Cortex-M3. */
#include <bootscope/trace.h>

#include "../board.h"

#define REGISTER(address) (*(volatile unsigned int *)(address))
#define UART_DATA REGISTER(0x40004000)
#define UART_STATE REGISTER(0x40004004)
#define UART_CONTROL REGISTER(0x40004008)
#define UART_DIVIDER REGISTER(0x40004010)
#define SECONDS REGISTER(0x40028010)
#define CYCLES REGISTER(0x40028018)
#define AIRCR REGISTER(0xe000ed0c)

#define HZ 25000000
#define UART_SEND 1 /* in the state, its buffer is full */
#define AIRCR_RESET 0x05fa0004

void board_putc(char c)
{
	if (!(UART_CONTROL & UART_SEND)) {
		UART_DIVIDER = HZ / 115200;
		UART_CONTROL = UART_SEND;
	}
	while (UART_STATE & UART_SEND)
		;
	UART_DATA = c;
}

/*
 * The CPU has no 64-bit counter, so the board tells the time. The cycles wrap after
 * three minutes, and the seconds say how often they have. Another clock may replace it.
 */
__attribute__((__weak__)) bs_u64 bs_port_clock(void)
{
	bs_u64 roughly = (bs_u64)SECONDS * HZ;

	return roughly + (int)(CYCLES - (unsigned int)roughly);
}

unsigned long board_counter_hz(void)
{
	return HZ;
}

/* The board has no switch. QEMU is told to stop at a reset. */
void board_power_off(void)
{
	AIRCR = AIRCR_RESET;
	for (;;)
		__asm__ volatile("wfi");
}
