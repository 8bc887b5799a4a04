/* SPDX-License-Identifier: MIT */
/* Cortex-M's handlers, which are plain functions, and threads on the process stack. */
#ifndef EXCEPTIONS_H
#define EXCEPTIONS_H

#include "../firmware.h"

#define REGISTER(offset) (*(volatile unsigned int *)(0xe000e000 + (offset)))
#define SYSTICK_CONTROL REGISTER(0x10)
#define SYSTICK_RELOAD REGISTER(0x14)
#define ENABLE REGISTER(0x100)
#define PENDING REGISTER(0x200)
#define PRIORITIES REGISTER(0x400)
#define ICSR REGISTER(0xd04)
#define VTOR REGISTER(0xd08)
#define CCR REGISTER(0xd14)
#define SYSTEM_PRIORITIES REGISTER(0xd20)
#define PEND_SV (1 << 28)

enum { LOW = 1, HIGH = 2 };

/* The exception is taken before this returns, if its priority allows. */
#define RAISE(reg, bit)                         \
	__asm__ volatile("str %1, %0; dsb; isb" \
			 : "=m"(reg)            \
			 : "r"(bit)             \
			 : "memory")

extern volatile unsigned int ticks;
extern bool preempts;

void on_low(void);
void on_high(void);
void on_tick(void);
int interrupted(int x);
int pick_next(int current);
int count_up(int step, int rounds, bool yields);

#endif
