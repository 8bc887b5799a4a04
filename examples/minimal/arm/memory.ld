/* SPDX-License-Identifier: MIT */
/* Flash is at 0. QEMU puts a device tree at the start of RAM. */
MEMORY
{
	ROM (rx) : ORIGIN = 0, LENGTH = 1M
	RAM (rw) : ORIGIN = 0x40200000, LENGTH = 1M
}
