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

static __always_inline u8 get(unsigned long index)
{
	return uart.device.word_access ? ioread32(reg(index)) :
					 ioread8(reg(index));
}

static __always_inline void set(unsigned long index, u8 value)
{
	if (uart.device.word_access)
		iowrite32(value, reg(index));
	else
		iowrite8(value, reg(index));
}

static void ns16550_putc(char c)
{
	while (!(get(LSR) & LSR_CAN_SEND))
		;
	set(DATA, c);
}

static int ns16550_getc(void)
{
	return get(LSR) & LSR_DATA_READY ? get(DATA) : -1;
}

static void ns16550_listen(bool on)
{
	set(IER, on ? IER_RECEIVE : 0);
}

static int __init ns16550_init(void)
{
	int error = arch_find_device("ns16550a ns16550", &uart.device);

	if (error)
		return error;
	/* Resetting the FIFO would lose what has been typed already. */
	set(LCR, LCR_8N1);
	set(IER, 0);
	set(MCR, MCR_DTR_RTS_OUT2);
	uart.putc = ns16550_putc;
	uart.getc = ns16550_getc;
	uart.listen = ns16550_listen;
	return register_console(&uart);
}
console_initcall(ns16550_init);
