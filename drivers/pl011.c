// SPDX-License-Identifier: MIT
/* Arm's PL011 UART, at the speed that the firmware left it at. */
#include <kernel/console.h>

#define DR 0x00
#define FR 0x18
#define CR 0x30
#define IMSC 0x38

#define FR_RECEIVE_EMPTY 0x10
#define FR_SEND_FULL 0x20
#define CR_ENABLE_SEND_RECEIVE 0x301
#define IMSC_RECEIVE_AND_TIMEOUT 0x50

static struct console uart;

static void pl011_putc(char c)
{
	while (ioread32(uart.device.base + FR) & FR_SEND_FULL)
		;
	iowrite32((u8)c, uart.device.base + DR);
}

static int pl011_getc(void)
{
	if (ioread32(uart.device.base + FR) & FR_RECEIVE_EMPTY)
		return -1;
	return (u8)ioread32(uart.device.base + DR);
}

static void pl011_listen(bool on)
{
	iowrite32(on ? IMSC_RECEIVE_AND_TIMEOUT : 0, uart.device.base + IMSC);
}

static int __init pl011_init(void)
{
	int error = arch_find_device("arm,pl011", &uart.device);

	if (error)
		return error;
	pl011_listen(false);
	iowrite32(CR_ENABLE_SEND_RECEIVE, uart.device.base + CR);
	uart.putc = pl011_putc;
	uart.getc = pl011_getc;
	uart.listen = pl011_listen;
	return register_console(&uart);
}
console_initcall(pl011_init);
