/* SPDX-License-Identifier: MIT */
/* An image that mktables has not seen can only have been compiled with -pg. */
	.section .rodata.bs_way_in, "a"
	.balign	4
	.weak	bs_way_in
bs_way_in:
	.long	bs_use_mcount - .
