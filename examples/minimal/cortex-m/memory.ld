/* SPDX-License-Identifier: MIT */
/* The code memory, where a microcontroller has its flash, and the SRAM. */
MEMORY
{
	ROM (rx) : ORIGIN = 0, LENGTH = 1M
	RAM (rw) : ORIGIN = 0x20000000, LENGTH = 1M
}
