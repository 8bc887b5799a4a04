// SPDX-License-Identifier: MIT
/* The hypervisor's virtual terminal. */
#include <asm/hcall.h>
#include <boot/devicetree.h>
#include <kernel/console.h>

/* Until the tree names a terminal, 0 asks for the default one. */
static u64 terminal;

/* Characters travel in registers, the first in the most significant byte. */
static void hvc_putc(char c)
{
	while (hcall(H_PUT_TERM_CHAR, terminal, 1, (u64)c << 56, 0).status ==
	       H_BUSY)
		arch_relax();
}

static int hvc_getc(void)
{
	static u8 input[16];
	static size_t next, count;

	if (next == count) {
		struct hcall_result got = hcall(H_GET_TERM_CHAR, terminal, 0, 0,
						0);

		if (got.status != H_SUCCESS || !got.out[0])
			return -1;
		put_be(input, 8, got.out[1]);
		put_be(input + 8, 8, got.out[2]);
		count = min(got.out[0], sizeof(input));
		next = 0;
	}
	return input[next++];
}

void arch_emergency_putc(char c)
{
	hvc_putc(c);
}

static int __init hvc_init(void)
{
	static struct console console = {
		.device.name = "hvc",
		.putc = hvc_putc,
		.getc = hvc_getc,
	};
	int node = dt_find_compatible("hvterm1");

	if (node < 0)
		return -ENODEV;
	terminal = fdt_number(&dt, node, "reg", 0);
	console.device.base = terminal;
	console.device.irq = dt_irq(node, 0);
	dev_dbg(&console.device, "terminal %#llx, interrupt %#x\n", terminal,
		console.device.irq);
	return register_console(&console);
}
console_initcall(hvc_init);
