/* SPDX-License-Identifier: MIT */
/* The machine has no ROM: QEMU copies the firmware to address 0. */
MEMORY
{
	ROM (rx) : ORIGIN = 0, LENGTH = 1M
	RAM (rw) : ORIGIN = 0x100000, LENGTH = 1M
}
