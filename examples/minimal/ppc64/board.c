// SPDX-License-Identifier: MIT
/* QEMU's pseries, where everything is a call to the hypervisor. */
#include "../board.h"

#define H_PUT_TERM_CHAR 0x58
/* These two are private to QEMU and its firmware. */
#define H_RTAS 0xf000
#define RTAS_POWER_OFF 0x2003

#ifdef __BIG_ENDIAN__
#define big_endian(word) (word)
#else
#define big_endian __builtin_bswap32
#endif

static void hcall(long number, long a, long b, unsigned long c)
{
	register long r3 __asm__("r3") = number;
	register long r4 __asm__("r4") = a;
	register long r5 __asm__("r5") = b;
	register unsigned long r6 __asm__("r6") = c;

	__asm__ volatile("sc 1"
			 : "+r"(r3), "+r"(r4), "+r"(r5), "+r"(r6)
			 :
			 : "r0", "r7", "r8", "r9", "r10", "r11", "r12", "ctr",
			   "xer", "cr0", "cr1", "cr5", "cr6", "cr7", "memory");
}

void board_putc(char c)
{
	hcall(H_PUT_TERM_CHAR, 0, 1, (unsigned long)c << 56);
}

unsigned long board_counter_hz(void)
{
	return 512000000;
}

void board_power_off(void)
{
	/* The service, and how many arguments and results follow. */
	unsigned int call[6] = { big_endian(RTAS_POWER_OFF), big_endian(2),
				 big_endian(1) };

	hcall(H_RTAS, (long)call, 0, 0);
	for (;;)
		;
}
