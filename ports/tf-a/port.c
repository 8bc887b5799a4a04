// SPDX-License-Identifier: MIT
/* Trusted Firmware-A on QEMU's virt. The linker sends calls of NAME to __wrap_NAME. */
#include <bootscope/trace.h>

static long buffer[4096 / sizeof(long)]; /* in the stage's own .bss */
void *const bs_port_buffer = buffer;

int console_pl011_core_putc(int c, unsigned long base);

void bs_port_write(const char *text, bs_size size)
{
	while (size--)
		console_pl011_core_putc(*text++, 0x9000000);
}

static void start(const char *name)
{
	bs_trace(&(struct bs_setup){ sizeof(buffer), 62500000, name,
				     .depth = 16, .stream = 1 });
	bs_stage("setup");
}

/* What runs later, on any CPU, is on no traced stack. */
static void finish(void)
{
	bs_dump_raw();
	bs_set_stack(buffer, 1);
}

#define HOOK(name, before, after)                                  \
	long __real_##name(long, long, long, long);                \
	long __wrap_##name(long a, long b, long c, long d)         \
	{                                                          \
		long result = (before, __real_##name(a, b, c, d)); \
		return after, result;                              \
	}

HOOK(bl1_setup, start("BL1"), bs_stage("main"))
HOOK(bl1_main, (void)0, finish())
HOOK(bl2_setup, start("BL2"), bs_stage("main"))
HOOK(bl2_load_images, bs_stage("load_images"), bs_stage("exit"))
HOOK(smc, finish(), (void)0)
HOOK(bl31_setup, start("BL31"), bs_stage("main"))
HOOK(runtime_svc_init, bs_stage("services"), bs_stage("exit"))
HOOK(bl31_main, (void)0, finish())
