/* SPDX-License-Identifier: MIT */
/* What each machine's folder provides. */
#ifndef BOARD_H
#define BOARD_H

void board_putc(char c);
/* The rate of the CPU's own counter: the TSC, cntvct_el0, the time base or time. */
unsigned long board_counter_hz(void);
_Noreturn void board_power_off(void);

#endif
