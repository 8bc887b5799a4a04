// SPDX-License-Identifier: MIT
/* RISC-V's machine timer, drifting across every instruction of a traced call. */
#include "firmware.h"

#define MTIMECMP (*(volatile unsigned long *)0x2004000)
#define MTIME (*(volatile unsigned long *)0x200bff8)
#define MIE_TIMER 0x80
#define MSTATUS_IE 8
#define TICKS 600

static volatile unsigned int ticks;
static unsigned long places[TICKS];

static opaque int tick(void)
{
	bs_printk("tick");
	return (int)ticks++;
}

static BS_NOTRACE __attribute__((__interrupt__("machine"), __aligned__(4))) void
trap(void)
{
	__asm__ volatile("csrr %0, mepc" : "=r"(places[ticks]));
	bs_set_in_irq(true);
	tick();
	bs_set_in_irq(false);
	MTIMECMP = ticks < TICKS ? MTIME + 8 : ~0UL;
	for (unsigned int i = ticks * 37 % 101; i; i--)
		__asm__ volatile("nop");
}

static opaque int work(int x)
{
	return leaf(x) + 1;
}

BS_NOTRACE void work_under_interrupts(void)
{
	int calls = 0, sum = 0;

	MTIMECMP = 0;
	__asm__ volatile("csrw mtvec, %0; csrs mie, %1; csrs mstatus, %2"
			 :
			 : "r"(trap), "r"(MIE_TIMER), "r"(MSTATUS_IE));
	for (; ticks < TICKS; calls++)
		sum = work(sum);
	__asm__ volatile("csrc mstatus, %0" : : "r"(MSTATUS_IE));
	show("calls", calls);
	show("sum", sum);
	show("ticks", ticks);
	for (int i = 0; i < TICKS; i++)
		show("place", places[i]);
}
