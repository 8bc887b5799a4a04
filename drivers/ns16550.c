// SPDX-License-Identifier: MIT
/* The 16550 UART, at the speed that the firmware left it at. */
#include <kernel/console.h>

enum { DATA, IER, FCR, LCR, MCR, LSR };

#define IER_RECEIVE 0x01
#define LCR_8N1 0x03
#define MCR_DTR_RTS_OUT2 0x0b /* a PC gates the interrupt with OUT2 */
#define LSR_DATA_READY 0x01
#define LSR_CAN_SEND 0x20

static struct console uart;

static __always_inline unsigned long reg(unsigned long index)
{
	return uart.device.base + (index << uart.device.reg_shift);
}

static void ns16550_putc(char c)
{
	while (!(ioread8(reg(LSR)) & LSR_CAN_SEND))
		;
	iowrite8(c, reg(DATA));
}

static int ns16550_getc(void)
{
	return ioread8(reg(LSR)) & LSR_DATA_READY ? ioread8(reg(DATA)) : -1;
}

static void ns16550_listen(bool on)
{
	iowrite8(on ? IER_RECEIVE : 0, reg(IER));
}

static int __init ns16550_init(void)
{
	int error = arch_find_device("ns16550a", &uart.device);

	if (error)
		return error;
	/* Resetting the FIFO would lose what has been typed already. */
	iowrite8(LCR_8N1, reg(LCR));
	iowrite8(0, reg(IER));
	iowrite8(MCR_DTR_RTS_OUT2, reg(MCR));
	uart.putc = ns16550_putc;
	uart.getc = ns16550_getc;
	uart.listen = ns16550_listen;
	return register_console(&uart);
}
console_initcall(ns16550_init);
