/* SPDX-License-Identifier: MIT */
/* wide_calls.c: traced code whose values and times take more than 32 bits. */
#ifndef WIDE_H
#define WIDE_H

#include "firmware.h"

#define WRAP (1ULL << 32)

void pass_wide_values(void);
void tick(void);
void sleep_for(bs_u64 ticks);
_Noreturn void hang(void);

/* Nops cost QEMU next to nothing, and reading the counter costs it much. */
static inline BS_NOTRACE void wait_until(bs_u64 time)
{
	while (bs_port_clock() < time)
		for (int i = 0; i < 4; i++)
			__asm__ volatile(".rept 400\n nop\n .endr");
}

#endif
