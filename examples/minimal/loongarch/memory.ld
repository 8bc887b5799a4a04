/* SPDX-License-Identifier: MIT */
/* QEMU puts a device tree in the second MiB of RAM. */
MEMORY
{
	ROM (rx) : ORIGIN = 0x1c000000, LENGTH = 1M
	RAM (rw) : ORIGIN = 0x200000, LENGTH = 1M
}
