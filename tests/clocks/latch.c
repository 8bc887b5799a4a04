// SPDX-License-Identifier: MIT
/* riscv's timer interrupts a latch's writer, and then its reader, all over. */
#include <lib/latch.h>

#include "port.h"

#define MTIMECMP (*(volatile u32 *)0x2004000)
#define MTIME (*(volatile u32 *)0x200bff8)
#define TICKS 2000

static struct bs_latch latch;
static volatile unsigned int ticks, torn;

/* Both halves of each value are the same. */
static BS_NOTRACE void use_latch(bool writes)
{
	static u32 count;
	u64 value;

	if (writes) {
		bs_write_latch(&latch, ++count * 0x100000001);
		return;
	}
	value = bs_read_latch(&latch);
	torn += (u32)value != value >> 32;
}

static BS_NOTRACE __attribute__((__interrupt__("machine"), __aligned__(4))) void
trap(void)
{
	use_latch(++ticks > TICKS / 2);
	MTIMECMP = ticks < TICKS ? MTIME + 5 : ~0U;
	for (unsigned int i = ticks * 37 % 101; i; i--)
		__asm__ volatile("nop");
}

BS_NOTRACE int main(void)
{
	start_tracing("latch", HZ);
	__asm__ volatile("csrw mtvec, %0; csrs mie, %1; csrs mstatus, 8"
			 :
			 : "r"(trap), "r"(0x80));
	while (ticks < TICKS)
		use_latch(ticks < TICKS / 2 - 1);
	bs_printk("%u torn", torn);
	bs_dump();
	return 0;
}
