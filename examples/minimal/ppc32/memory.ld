/* SPDX-License-Identifier: MIT */
/* The machine has no ROM: QEMU copies the firmware into RAM, and maps that. */
MEMORY
{
	ROM (rx) : ORIGIN = 0x100000, LENGTH = 1M
	RAM (rw) : ORIGIN = 0x200000, LENGTH = 1M
}
