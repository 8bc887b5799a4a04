// SPDX-License-Identifier: MIT
/*
 * The tracer's port to U-Boot on QEMU's arm64 and riscv virt machines. The linker
 * sends U-Boot's calls of NAME to __wrap_NAME, so no source file is changed. This
 * file is not traced, and includes none of U-Boot's headers.
 */
#include <bootscope/trace.h>

#ifdef __aarch64__

#define EARLIER 0
#define PL011 ((volatile unsigned int *)0x9000000)
#define PL011_FLAGS 6
#define PL011_FULL 0x20

static void send(char c)
{
	while (PL011[PL011_FLAGS] & PL011_FULL)
		;
	*PL011 = (unsigned char)c;
}

static bs_u64 counter_hz(void)
{
	bs_u64 hz;

	__asm__("mrs %0, cntfrq_el0" : "=r"(hz));
	return hz;
}

#else

#define EARLIER "OpenSBI"
#define NS16550 ((volatile unsigned char *)0x10000000)
#define NS16550_STATUS 5
#define NS16550_EMPTY 0x20

static void send(char c)
{
	while (!(NS16550[NS16550_STATUS] & NS16550_EMPTY))
		;
	*NS16550 = c;
}

/* virt's timebase-frequency. Tracing starts before U-Boot can read a device tree. */
static bs_u64 counter_hz(void)
{
	return 10000000;
}

#endif

/* A fixed address is there while U-Boot is in flash, and after it has moved. */
void *const bs_port_buffer = (void *)BUFFER_START;

/* U-Boot's console has set the UART up, but takes a dozen traced calls a byte. */
void bs_port_write(const char *text, bs_size size)
{
	while (size--)
		send(*text++);
}

struct lmb;
long lmb_reserve(struct lmb *lmb, unsigned long base, unsigned long size);

/* Keeps "load", and the initrd and device tree that booti moves, off the buffer. */
void board_lmb_reserve(struct lmb *lmb)
{
	lmb_reserve(lmb, BUFFER_START, BUFFER_SIZE);
}

/* The build finds the hook points by this macro's name. */
#define HOOK(type, name, ...)            \
	type __real_##name(__VA_ARGS__); \
	type __wrap_##name(__VA_ARGS__)

/* The first C function, called as soon as there is a stack. */
HOOK(unsigned long, board_init_f_alloc_reserve, unsigned long top)
{
	bs_trace(&(struct bs_setup){ .size = BUFFER_SIZE,
				     .hz = counter_hz(),
				     .name = "U-Boot",
				     .earlier = EARLIER });
	bs_stage("_start");
	return __real_board_init_f_alloc_reserve(top);
}

HOOK(void, board_init_f, unsigned long flags)
{
	bs_stage("board_init_f");
	__real_board_init_f(flags);
}

/* arm64 passes only the first argument. */
HOOK(void, relocate_code, unsigned long a, unsigned long b, unsigned long c)
{
	bs_stage("relocate_code");
	__real_relocate_code(a, b, c);
}

HOOK(void, board_init_r, void *data, unsigned long address)
{
	bs_stage("board_init_r");
	__real_board_init_r(data, address);
}

HOOK(void, main_loop, void)
{
	bs_stage("main_loop");
	__real_main_loop();
}

HOOK(int, booti_setup, unsigned long image, unsigned long *start,
     unsigned long *size, _Bool force)
{
	bs_stage("booti");
	return __real_booti_setup(image, start, size, force);
}

/* Only the jump to the kernel is left after this. */
HOOK(int, cleanup_before_linux, void)
{
	int result = __real_cleanup_before_linux();

	bs_dump();
	return result;
}
