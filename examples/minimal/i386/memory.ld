/* SPDX-License-Identifier: MIT */
/* A PC shows the last 128 KiB of its ROM just below 1 MiB. */
MEMORY
{
	ROM (rx) : ORIGIN = 0xe0000, LENGTH = 128K - 256
	RAM (rw) : ORIGIN = 0x100000, LENGTH = 1M
	TOP : ORIGIN = 0xfff00, LENGTH = 256
}

/* The CPU starts 16 bytes before the end. */
SECTIONS
{
	.real_mode : { KEEP(*(.real_mode)) } >TOP
}
