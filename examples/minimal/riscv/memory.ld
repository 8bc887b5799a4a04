/* SPDX-License-Identifier: MIT */
/* QEMU copies the firmware to the start of RAM. */
MEMORY
{
	ROM (rx) : ORIGIN = 0x80000000, LENGTH = 1M
	RAM (rw) : ORIGIN = 0x80100000, LENGTH = 1M
}
