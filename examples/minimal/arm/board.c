// SPDX-License-Identifier: MIT
/* QEMU's virt. */
#include "../board.h"

#define PL011_DATA ((volatile unsigned int *)0x9000000)
#define PSCI_SYSTEM_OFF 0x84000008

void board_putc(char c)
{
	*PL011_DATA = c;
}

unsigned long board_counter_hz(void)
{
	unsigned long hz;

	__asm__("mrc p15, 0, %0, c14, c0, 0" : "=r"(hz)); /* CNTFRQ */
	return hz;
}

void board_power_off(void)
{
	register unsigned long function __asm__("r0") = PSCI_SYSTEM_OFF;

	__asm__ volatile("hvc #0" : "+r"(function));
	for (;;)
		__asm__ volatile("wfi");
}
